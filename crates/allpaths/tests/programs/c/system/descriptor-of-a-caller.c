// expect: safe
// flags: --entry send_file
// A descriptor that is passed in is not the one that the function opens.
#include <fcntl.h>
#include <unistd.h>

int send_file(int out)
{
    char block[16];
    int in = open("a", O_RDONLY);
    if (in < 0)
        return -1;
    ssize_t count = read(in, block, sizeof block);
    close(in);
    return count > 0 ? write(out, block, count) : 0;
}
