// expect: unknown while it is mapped
#include <assert.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void)
{
    int file = open("data", O_RDWR | O_CREAT | O_TRUNC, 0600);
    if (write(file, "a", 1) != 1)
        return 1;
    char *text = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
    if (text == MAP_FAILED)
        return 1;
    char before = *text;
    pwrite(file, "b", 1, 0);
    assert(*text == before);
}
