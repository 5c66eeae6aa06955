// expect: safe
// flags: --cbmc 
#include <assert.h>
#include <stdlib.h>

int main(void)
{
    size_t size, offset;
    __CPROVER_assume(offset <= size);
    char local[4], *block = malloc(size), *none = NULL;
    __CPROVER_assume(block);
    assert(size <= 1ul << 55);
    assert(__CPROVER_w_ok(block + offset, size - offset));
    assert(!__CPROVER_r_ok(block + offset, size - offset + 1));
    assert(!__CPROVER_r_ok(none, 0) && __CPROVER_r_ok(local + 3) && !__CPROVER_rw_ok(local + 4));
    assert(__CPROVER_r_ok("text", 5) && !__CPROVER_w_ok("text", 5));
    assert(__CPROVER_same_object(block, block + offset) && !__CPROVER_same_object(block, local));
    assert(__CPROVER_POINTER_OFFSET(block + offset) == offset);
    assert(__CPROVER_OBJECT_SIZE(block + offset) == size);
    assert(__CPROVER_DYNAMIC_OBJECT(block) && !__CPROVER_DYNAMIC_OBJECT(local));
}
