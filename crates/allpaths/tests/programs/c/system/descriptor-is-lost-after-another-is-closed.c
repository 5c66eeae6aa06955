// expect: violation leak
// The number of a closed descriptor holds no later one.
#include <fcntl.h>
#include <unistd.h>

static void touch(void) { open("b", O_RDONLY); } // here

int main(void)
{
    int file = open("a", O_RDONLY);
    if (file >= 0)
        close(file);
    touch();
}
