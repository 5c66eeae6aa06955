// expect: safe
// The loop of `cp`, with writes that may be short.
#include <err.h>
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    char block[4096];
    if (argc != 3)
        return 2;
    int in = open(argv[1], O_RDONLY);
    if (in < 0)
        err(1, "%s", argv[1]);
    int out = open(argv[2], O_WRONLY | O_CREAT | O_TRUNC, 0644);
    if (out < 0)
        err(1, "%s", argv[2]);
    for (ssize_t count; (count = read(in, block, sizeof block)) > 0;)
        if (write(out, block, count) != count)
            err(1, "write");
    return close(in) | close(out);
}
