// expect: violation out-of-bounds
// A name has up to 255 characters.
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char name[32];
    DIR *folder = opendir(".");
    struct dirent *entry = folder ? readdir(folder) : NULL;
    if (entry != NULL)
        strcpy(name, entry->d_name); // here
    exit(0);
}
