/* dirent.h. A folder has any number of entries, with any names. */
#include "system.h"

enum { NAME_MAX = 255 };

struct dirent {
    u64 inode, next;
    unsigned short size;
    unsigned char type;
    char name[NAME_MAX + 1];
};

typedef struct {
    /* The last entry, which the next replaces. */
    struct dirent *entry;
    int descriptor;
    bool has_ended;
} DIR;

static DIR *open_folder(int descriptor)
{
    NEEDS_64_BITS("reading a folder");
    if (FAILS("the folder cannot be opened"))
        return NULL;
    DIR *folder = __allpaths_allocate_folder(sizeof *folder);
    if (folder != NULL)
        *folder = (DIR){ __allpaths_lend(sizeof *folder->entry, "readdir()"), descriptor };
    return folder;
}

DIR *opendir(const char *path) { return CHECK_STRING(path), open_folder(-1); }
DIR *fdopendir(int from) { return __is_bad(from) ? NULL : (__channel_at(from), open_folder(from)); }
void rewinddir(DIR *folder) { folder->has_ended = 0; }

int dirfd(DIR *folder)
{
    if (folder->descriptor < 0)
        folder->descriptor = __new_descriptor(NULL, O_CLOEXEC);
    return folder->descriptor;
}

struct dirent *readdir(DIR *folder)
{
    if (folder->has_ended)
        return NULL;
    if (!ENVIRONMENT(bool, "there is another entry")) {
        folder->has_ended = !(__allpaths_reads_errno() && FAILS("reading fails"));
        return NULL;
    }
    struct dirent *entry = folder->entry;
    __allpaths_environment_bytes(entry->name, NAME_MAX, "the entry's name");
    unsigned char first = entry->name[0];
    entry->name[0] = (first == '\0') | (first == '/') ? 'a' : first;
    unsigned char length = NAME_MAX - ENVIRONMENT(unsigned char, "its unused bytes") % NAME_MAX;
    entry->name[NAME_MAX] = entry->name[length] = '\0';
    entry->size = (__builtin_offsetof(struct dirent, name) + length + 8) & -8;
    entry->inode = ENVIRONMENT(u64, "its inode"), entry->next = ENVIRONMENT(u64, "its position");
    /* Only a pipe's is odd. */
    unsigned char type = ENVIRONMENT(unsigned char, "its type");
    entry->type = type & (type == 1 ? 1 : 14);
    return entry;
}

int closedir(DIR *folder)
{
    __allpaths_require(folder != NULL, "`closedir` is given a null pointer");
    __allpaths_check_stream(folder);
    if (folder->descriptor >= 0)
        __close_descriptor(folder->descriptor);
    __allpaths_take_back(folder->entry);
    __allpaths_free_stream(folder);
    return 0;
}
