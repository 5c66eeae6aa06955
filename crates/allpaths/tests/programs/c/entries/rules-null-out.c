// expect: safe
// flags: --entry f
#include <assert.h>
#include <stdlib.h>

static int is_set(const int *p) { return p != NULL; }

__attribute__((nonnull(5))) int f(int *asserted, int *both, int *aborted, int *used, int *promised, int *replaced, int *optional)
{
    assert(asserted);
    assert(both != NULL && asserted != NULL);
    if (!aborted)
        abort();
    if (!asserted || !promised)
        return *asserted ^ *promised;
    int sum = is_set(used) ^ *used ^ *both ^ *replaced;
    replaced = optional;
    if (!replaced || !optional)
        return sum;
    assert(optional);
    return sum ^ *optional;
}
