// expect: violation uninitialized
// A failed `stat` writes nothing.
#include <stdio.h>
#include <sys/stat.h>

int main(void)
{
    struct stat about;
    stat("a", &about);
    if (S_ISDIR(about.st_mode))
        puts("a folder");
}
