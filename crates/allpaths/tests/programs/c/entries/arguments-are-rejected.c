// expect: safe
// flags: --entry share
#include <assert.h>
int share(int total, int parts)
{
    assert(parts > 0);
    return total / parts;
}
