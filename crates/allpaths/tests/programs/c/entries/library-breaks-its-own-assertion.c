// expect: violation assertion
// flags: --entry halves
// Only the outside caller can be rejected.
#include <assert.h>
int share(int total, int parts)
{
    assert(parts > 0); // here
    return total / parts;
}
int halves(int total, unsigned char parts) { return share(total, parts / 2); }
