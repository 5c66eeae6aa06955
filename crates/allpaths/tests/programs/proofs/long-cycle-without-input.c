// expect: safe
// needs: loop-state-matching
// flags: --without=generalising
// One path, with a cycle of prime length.
#include <assert.h>

int main(void)
{
    for (int phase = 0;; phase = (phase + 1) % 99991)
        assert(phase >= 0);
}
