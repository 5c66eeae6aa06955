// expect: unknown `p` has the wrong contents
// flags: --entry collect
// A list of five nodes overflows `seen`.
struct node { struct node *next; int value; };
int collect(struct node *p) { int seen[4] = { 0 }, n = 0; for (; p; p = p->next) seen[n++] = p->value; return seen[0]; }
