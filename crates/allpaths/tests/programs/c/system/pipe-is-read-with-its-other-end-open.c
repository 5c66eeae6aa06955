// expect: violation hang
// The end of the pipe never comes.
#include <unistd.h>

int main(void)
{
    int ends[2];
    char c;
    if (pipe(ends) < 0)
        return 1;
    write(ends[1], "a", 1);
    while (read(ends[0], &c, 1) == 1) {} // here
}
