// expect: violation null-deref
// flags: --cbmc 
#include <stdlib.h>

int main(void)
{
    char *block = malloc(1);
    *block = 0; // here
}
