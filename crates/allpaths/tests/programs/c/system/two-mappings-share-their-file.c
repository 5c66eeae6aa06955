// expect: unknown a second mapping
#include <assert.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void)
{
    int file = open("data", O_RDWR);
    if (ftruncate(file, 1) != 0)
        return 1;
    char *one = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    char *other = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (one == MAP_FAILED || other == MAP_FAILED)
        return 1;
    *one = 1, *other = 2;
    assert(*one == 1);
}
