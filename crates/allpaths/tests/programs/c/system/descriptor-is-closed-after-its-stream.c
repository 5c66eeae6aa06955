// expect: violation invalid-free
// `fclose` has closed the descriptor too.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    int file = open("a", O_RDONLY);
    FILE *stream = file < 0 ? NULL : fdopen(file, "r");
    if (stream != NULL)
        fclose(stream);
    if (file >= 0)
        close(file); // here
}
