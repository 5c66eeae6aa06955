// expect: violation out-of-bounds
// flags: --entry worker_slot
// Only the third worker fails.
#include <stdlib.h>
struct worker { int id; };
static int slots[2], workers;
struct worker *worker_new(void)
{
    struct worker *w = malloc(sizeof *w);
    if (w) w->id = workers < 2 ? workers++ : 2;
    return w;
}
int worker_slot(const struct worker *w) { return slots[w->id]; }
