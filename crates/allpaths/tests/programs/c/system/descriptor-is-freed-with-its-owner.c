// expect: violation leak
// The block that held the descriptor is freed.
#include <fcntl.h>
#include <stdlib.h>

int main(void)
{
    int *owner = malloc(sizeof *owner);
    if (owner != NULL)
        *owner = open("a", O_RDONLY); // here
    free(owner);
}
