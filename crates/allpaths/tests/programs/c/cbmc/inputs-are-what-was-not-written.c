// expect: violation assertion
// flags: --cbmc 
#include <stdlib.h>

struct pair { long first; int second, third; };
unsigned char nondet_byte(void);

int main(void)
{
    struct pair pair;
    int number, *cell = malloc(sizeof *cell);
    __CPROVER_assume(cell && number > 5);
    if (pair.first == -3 && pair.third == number && *cell == 7 && nondet_byte() == 200)
        __CPROVER_assert(nondet_byte() == 200, "two calls agree"); // here
}
