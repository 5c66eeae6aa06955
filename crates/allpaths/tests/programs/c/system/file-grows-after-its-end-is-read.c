// expect: violation assertion
#include <assert.h>
#include <fcntl.h>
#include <unistd.h>

int main(void)
{
    int in = open("log", O_RDONLY), out = open("log", O_WRONLY | O_APPEND);
    char byte;
    if (read(in, &byte, 1) == 0 && write(out, "x", 1) == 1)
        assert(read(in, &byte, 1) <= 0); // here
}
