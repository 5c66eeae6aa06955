// expect: safe
// needs: recursion-summaries
// flags: --no-check stack-overflow
// The result is the sum of the arguments, at any depth.
#include <allpaths.h>
#include <assert.h>

static unsigned add(unsigned left, unsigned right)
{
    return right == 0 ? left : add(left, right - 1) + 1;
}

int main(void)
{
    unsigned left = allpaths_any(unsigned), right = allpaths_any(unsigned);

    assert(add(left, right) == left + right);
}
