// expect: safe
// needs: polynomials
// Only polynomials relate these to the counter, and nothing in the loop states them.
#include <allpaths.h>
#include <assert.h>

int main(void)
{
    unsigned limit = allpaths_any(unsigned);
    unsigned n = 0, cube = 0, step = 1, bend = 6;

    while (n < limit) {
        n++;
        cube += step;
        step += bend;
        bend += 6;
    }
    assert(cube == limit * limit * limit);
}
