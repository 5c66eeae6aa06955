// expect: unknown
// flags: --without=generalising --budget=200
// A run that is cut off in the inner loop never leaves the outer one, but it does not go round it.
#include <allpaths.h>

int main(void)
{
    while (allpaths_any(_Bool)) {
        unsigned count = allpaths_any(unsigned);
        for (unsigned i = 0; i < count; i++) {}
        allpaths_assume(0);
    }
}
