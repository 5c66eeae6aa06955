// expect: safe
// flags: --without=generalising
// needs: merging
// There are 2^40 paths, and their sums hardly ever meet.
#include <allpaths.h>
#include <assert.h>

int main(void)
{
    unsigned long long sum = 0, all = 0;

    for (int bit = 0; bit < 40; bit++) {
        all |= 1ULL << bit;
        if (allpaths_any(int))
            sum |= 1ULL << bit;
    }
    assert((sum & ~all) == 0);
}
