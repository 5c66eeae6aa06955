// expect: violation rejection
// flags: --entry share --check rejection
#include <assert.h>
int share(int total, int parts)
{
    assert(parts > 0); // here
    return total / parts;
}
