// expect: unknown positive results of constructors
// flags: --entry bag_last
// bag_init(b, 5) is no failure, and bag_last then reads past the table.
struct bag { int slots; };
int bag_init(struct bag *b, unsigned char n) { int made = n; b->slots = made; return made; }
int bag_last(const struct bag *b) { static const int table[4] = {0}; return table[b->slots]; }
