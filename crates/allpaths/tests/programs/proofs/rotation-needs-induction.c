// expect: safe
// needs: k-induction
// flags: --without=plain-search
// That the three differ follows only from three rounds in which the assertion held.
#include <allpaths.h>
#include <assert.h>

int main(void)
{
    unsigned seed = allpaths_any(unsigned);
    unsigned a = seed, b = seed ^ 1, c = seed ^ 2;

    while (allpaths_any(int)) {
        unsigned first = a, mask = allpaths_any(unsigned);

        assert(a != b);
        a = b ^ mask;
        b = c ^ mask;
        c = first ^ mask;
    }
}
