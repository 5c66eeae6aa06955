// expect: safe
// needs: loop-state-matching
// flags: --without=generalising,merging
// The level is a new term in every round, but it has only five values.
#include <allpaths.h>
#include <assert.h>

int main(void)
{
    unsigned level = 0;

    while (allpaths_any(int))
        level = (level + allpaths_any(unsigned char)) % 5;
    assert(level < 5);
}
