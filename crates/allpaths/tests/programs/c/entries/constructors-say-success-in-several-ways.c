// expect: violation division-by-zero
// flags: --entry all_share
// Each handle is used only if its constructor has succeeded, and then the sum is 6.
#include <stdlib.h>
struct a { int *cell; };
struct b { int *cell; };
struct c { int size; };
int a_init(struct a *a) { a->cell = calloc(1, sizeof *a->cell); return a->cell != NULL; }
int b_init(struct b *b) { b->cell = calloc(1, sizeof *b->cell); return !b->cell ? 12 : 0; }
int c_init(struct c *c) { c->size = 6; return c->size; }
int all_share(const struct a *a, const struct b *b, const struct c *c)
{
    int sum = *a->cell + *b->cell + c->size;
    return 1 / (sum - 6); // here
}
