// expect: violation use-after-free
// `closedir` ends the entry.
#include <stddef.h>
#include <dirent.h>

int main(void)
{
    DIR *folder = opendir(".");
    if (folder == NULL)
        return 1;
    struct dirent *entry = readdir(folder);
    closedir(folder);
    return entry ? entry->d_name[0] : 0; // here
}
