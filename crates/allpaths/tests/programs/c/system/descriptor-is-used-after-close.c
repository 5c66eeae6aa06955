// expect: violation use-after-free
// The number may belong to another file by then.
#include <fcntl.h>
#include <unistd.h>

int main(void)
{
    int file = open("a", O_WRONLY);
    if (file < 0)
        return 1;
    close(file);
    write(file, "x", 1); // here
}
