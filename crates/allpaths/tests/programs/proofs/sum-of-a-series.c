// expect: safe
// needs: polynomials
// The invariant has no variable that it can be solved for.
#include <allpaths.h>
#include <assert.h>

int main(void)
{
    unsigned count = allpaths_any(unsigned), sum = 0;

    for (unsigned term = 0; term < count; term++)
        sum += term;
    assert(2 * sum == count * (count - 1));
}
