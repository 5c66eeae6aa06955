// expect: violation assertion
#include <assert.h>
#include <fcntl.h>
#include <sys/stat.h>

int main(void)
{
    struct stat before, after;
    int in = open("data", O_RDONLY);
    if (fstat(in, &before) != 0 || !S_ISREG(before.st_mode))
        return 1;
    int out = open("data", O_WRONLY | O_TRUNC);
    if (fstat(in, &after) == 0)
        assert(before.st_size == after.st_size); // here
}
