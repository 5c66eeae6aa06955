// expect: violation use-after-free
// flags: --malloc-never-fails
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    char *buffer = malloc(BUFSIZ);

    setbuf(stdout, buffer);
    puts("kept in the buffer");
    free(buffer);
    return fclose(stdout); // here
}
