// expect: safe
// flags: --cbmc --check unsigned-wrap
#include <assert.h>
#include <limits.h>

int main(void)
{
    unsigned long count, size;
    unsigned char byte = 200;
    __CPROVER_assume(size <= 4);
    if (!__CPROVER_overflow_mult(count, size))
        assert(size == 0 || count * size / size == count);
    assert(!__CPROVER_overflow_plus(byte, byte) && __CPROVER_overflow_plus(-1, 2u));
    assert(__CPROVER_overflow_minus(1u, 2u) && __CPROVER_overflow_unary_minus(INT_MIN));
}
