// expect: unknown 0 earlier calls with guessed arguments
// flags: --entry scale_apply
// A proof would have to cover each `struct settings`, and one of those does fail.
struct settings { const int *divisor; };
struct scale { int divisor; };
void scale_init(struct scale *s) { s->divisor = 1; }
void scale_configure(struct scale *s, const struct settings *from) { s->divisor = *from->divisor; }
int scale_apply(const struct scale *s) { return 100 / s->divisor; }
