// expect: violation division-by-zero
// flags: --entry pool_share
#include <stdlib.h>
struct pool { unsigned users; };
int pool_create(struct pool **out)
{
    *out = malloc(sizeof **out);
    if (!*out) return -1;
    (*out)->users = 2;
    return 0;
}
void pool_leave(struct pool *p) { if (p->users) p->users--; }
void pool_destroy(struct pool *p) { free(p); }
unsigned pool_share(const struct pool *p) { return 100 / p->users; } // here
