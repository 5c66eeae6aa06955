// expect: safe
// Each entry is looked at with `lstat`.
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

int main(void)
{
    DIR *folder = opendir(".");
    if (folder == NULL)
        return 1;
    for (struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        struct stat about;
        if (strcmp(entry->d_name, "..") != 0 && lstat(entry->d_name, &about) == 0)
            printf("%s %ld\n", entry->d_name, (long)about.st_size);
    }
    closedir(folder);
}
