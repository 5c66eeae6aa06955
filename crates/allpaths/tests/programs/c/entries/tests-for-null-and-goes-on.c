// expect: violation null-deref
// flags: --entry f
#include <stdio.h>

int f(const int *p)
{
    if (p == NULL)
        puts("nothing");
    return *p; // here
}
