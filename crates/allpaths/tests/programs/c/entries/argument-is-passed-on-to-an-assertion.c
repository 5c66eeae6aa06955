// expect: unknown the caller has not seen to what is asserted
// flags: --entry padded
#include <assert.h>
static unsigned round_up(unsigned size, unsigned step)
{
    assert(step > 0);
    return (size + step - 1) / step * step;
}
unsigned padded(unsigned alignment, unsigned size) { return round_up(size + 8, alignment); }
