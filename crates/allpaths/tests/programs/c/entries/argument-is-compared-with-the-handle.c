// expect: unknown the caller has not seen to what is asserted
// flags: --entry disk_grow
#include <assert.h>
struct disk { unsigned blocks; };
void disk_init(struct disk *d) { d->blocks = 4; }
static void grow_unlocked(struct disk *d, unsigned blocks)
{
    assert(blocks >= d->blocks);
    d->blocks = blocks;
}
void disk_grow(struct disk *d, unsigned blocks) { grow_unlocked(d, blocks); }
