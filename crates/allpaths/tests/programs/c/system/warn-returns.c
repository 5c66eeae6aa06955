// expect: violation null-deref
// `warn` does not end the program, as `err` would.
#include <err.h>
#include <stdlib.h>

int main(void)
{
    char *block = malloc(1);
    if (block == NULL)
        warn("no memory");
    *block = 0; // here
    free(block);
}
