// expect: violation out-of-bounds
// flags: --entry cursor_get
struct cursor { char text[4]; int at; };
void cursor_init(struct cursor *c) { *c = (struct cursor){"abc", 0}; }
void cursor_move_to_end(struct cursor *c) { c->at = sizeof c->text; }
char cursor_get(const struct cursor *c) { return c->text[c->at]; } // here
