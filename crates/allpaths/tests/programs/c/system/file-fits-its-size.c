// expect: safe
// The twin of fstat-sizes-the-buffer.c has room for the terminator.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void)
{
    struct stat about;
    int file = open("a", O_RDONLY);
    if (file < 0)
        return 1;
    char *text = fstat(file, &about) == 0 ? malloc(about.st_size + 1) : NULL;
    ssize_t count = text ? read(file, text, about.st_size) : -1;
    if (count >= 0)
        text[count] = '\0';
    free(text);
    close(file);
}
