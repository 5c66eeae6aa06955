// expect: violation out-of-bounds
// flags: --stub rand=roll
#include <stdlib.h>

int roll(void) { return -1; }

int main(void)
{
    int counts[6] = { 0 };
    return counts[rand() % 6]; // here
}
