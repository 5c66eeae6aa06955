// expect: unknown no violation with up to 1 argument
// flags: --max-length 2
#include <assert.h>
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    int in = open(argv[1], O_RDONLY), out = open(argv[2], O_WRONLY);
    char before, after;
    if (pread(in, &before, 1, 0) == 1 && write(out, "x", 1) == 1 && pread(in, &after, 1, 0) == 1)
        assert(before == after);
}
