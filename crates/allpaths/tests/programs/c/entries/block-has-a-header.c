// expect: unknown `block` points to too little
// flags: --entry pool_resize
// The size is the new one, and the block comes from the pool.
#include <stddef.h>
void *pool_resize(void *block, size_t size)
{
    const unsigned char *header = (unsigned char *)block - 1;
    return size <= *header ? block : NULL;
}
