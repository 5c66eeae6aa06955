// expect: safe
// needs: case-splitting recursion-summaries
// A run makes billions of calls, with some forty different arguments.
#include <allpaths.h>
#include <assert.h>

static unsigned fibonacci(unsigned n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void)
{
    unsigned n = allpaths_any(unsigned);

    allpaths_assume(n >= 44 && n <= 46);
    assert(fibonacci(n) >= 701408733);
}
