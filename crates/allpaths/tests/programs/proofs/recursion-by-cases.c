// expect: safe
// needs: case-splitting
// flags: --no-check stack-overflow
// McCarthy's function has one law up to 100, and another above.
#include <allpaths.h>
#include <assert.h>

static int ninety_one(int n)
{
    return n > 100 ? n - 10 : ninety_one(ninety_one(n + 11));
}

int main(void)
{
    int n = allpaths_any(int), result = ninety_one(n);

    assert(result == (n > 100 ? n - 10 : 91));
}
