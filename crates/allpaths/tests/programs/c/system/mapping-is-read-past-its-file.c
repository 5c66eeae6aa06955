// expect: violation out-of-bounds
// A file of whole pages has no zeros after it.
#include <fcntl.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/stat.h>

int main(void)
{
    struct stat about;
    int file = open("a", O_RDONLY);
    if (file < 0 || fstat(file, &about) < 0 || !S_ISREG(about.st_mode) || about.st_size > 9999)
        return 1;
    char *text = mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    return text != MAP_FAILED && text[about.st_size]; // here
}
