// expect: safe
// A mapped file is read up to its size.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void)
{
    struct stat about;
    int file = open("a", O_RDONLY), has_newline = 0;
    if (file < 0 || fstat(file, &about) < 0 || !S_ISREG(about.st_mode))
        return 1;
    char *text = mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (text == MAP_FAILED)
        return 1;
    for (off_t i = 0; i < about.st_size; i++)
        has_newline |= text[i] == '\n';
    munmap(text, about.st_size);
    return has_newline;
}
