// expect: safe
// flags: --cbmc --check narrowing
#include <assert.h>
#include <stdlib.h>

int main(void)
{
    int a[6];
    size_t length, size;
    __CPROVER_assume(length <= 6);
    __CPROVER_assume(__CPROVER_forall { size_t i; i < length ==> a[i] > 0 });
    assert(length < 3 || a[2] > 0);
    __CPROVER_assume(__CPROVER_exists { int i; 1 <= i && i < 3 && a[i] == 9 });
    assert(__CPROVER_exists { int i; i >= 0 && i < 6 && a[i] > 8 });
    assert(!__CPROVER_forall { unsigned char c; !(c <= 255) || c != 255 });
    assert(!__CPROVER_forall { int i; (0 <= i && i < 3) ==>
        __CPROVER_forall { int j; (j > i && j < 3) ==> a[j] != 9 } });
    assert(0 ==> 0 ==> 0);

    char *zeros = calloc(size, 1);
    __CPROVER_assume(zeros);
    assert(__CPROVER_forall { size_t i; i < size ==> zeros[i] == 0 });
}
