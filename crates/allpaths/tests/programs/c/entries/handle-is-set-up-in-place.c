// expect: safe
// flags: --entry counter_share
// No sequence of calls after counter_init leaves `parts` at zero.
struct counter { unsigned parts; };
void counter_init(struct counter *c) { c->parts = 1; }
void counter_split(struct counter *c) { if (c->parts < 6) c->parts++; }
void counter_join(struct counter *c) { if (c->parts > 1) c->parts--; }
unsigned counter_share(const struct counter *c, unsigned total) { return total / c->parts; }
