/* Which file a name stands for, and what follows when two names may stand for one. */
#include "system.h"

/* The names that the path has used, while files are kept. */
static struct name {
    struct name *next;
    /* A string that is an input is known by its address, since comparing two would never end. */
    const char *text;
    bool is_input;
    /* Null once it has been removed. */
    struct file *file;
} *names;

static SHORT_LOOPS struct name *find_name(const char *path)
{
    bool is_input = __allpaths_is_input_string(path);
    struct name *name = names;
    for (; name != NULL; name = name->next)
        if (is_input ? name->text == path : !name->is_input && !strcmp(name->text, path))
            break;
    return name;
}

static struct name *add_name(const char *path)
{
    struct name *name = NEW(struct name);
    name->is_input = __allpaths_is_input_string(path);
    name->text = name->is_input ? path : strcpy(__allpaths_lend(strlen(path) + 1, "a name"), path);
    name->next = names;
    return names = name;
}

/* In another folder, any name may stand for a file that is known. */
SHORT_LOOPS void __forget_names(void)
{
    for (struct name *name = names; name != NULL; name = name->next)
        name->text = NULL, name->is_input = 1;
}

static bool names_device(const char *path)
{
    if (__allpaths_is_input_string(path))
        return 0;
    return !strncmp(path, "/dev/", 5) || !strncmp(path, "/proc/", 6) || !strncmp(path, "/sys/", 5);
}

/* The file that a request which the system has not refused would open, or null with `errno`. */
struct file *__find_file(const char *path, int flags)
{
    if (!__keeps_files())
        return __new_file(0);
    struct name *name = find_name(path);
    bool must_be_new = flags & O_CREAT && flags & O_EXCL;
    if (name != NULL && name->file != NULL) {
        name->file->is_seen = 1;
        __rely_on(name->file);
        return must_be_new ? SET_ERRNO(EEXIST), NULL : name->file;
    }
    if (name != NULL && !(flags & O_CREAT))
        return SET_ERRNO(ENOENT), NULL;
    bool is_new = name != NULL || must_be_new, is_device = names_device(path);
    /* Whoever runs the program may name a pipe, but a name of its own that it empties is none. */
    bool is_own = flags & O_TRUNC && !__allpaths_is_input_string(path);
    struct file *file = __new_file((is_new || is_own) && !is_device ? S_IFREG : 0);
    file->is_device = is_device, file->has_size = is_new;
    (name ?: add_name(path))->file = file;
    if (flags & O_CREAT)
        __note_change(file);
    return file;
}

/* With no `to`, it is removed. */
void __rename_file(const char *from, const char *to)
{
    if (!__keeps_files())
        return;
    struct name *old = find_name(from);
    struct file *file = old->file;
    __note_change(file);
    old->file = NULL;
    if (to != NULL)
        (find_name(to) ?: add_name(to))->file = file, __note_change(file);
}

/* Where files are not kept, nothing tells them apart. */
static bool has_any_changed;
unsigned __mapped_files = 0;

static void doubt_identity(void)
{
    __allpaths_doubt("a file is used again after a change to one that may be the same");
}

static SHORT_LOOPS void outdate_others(const struct file *file)
{
    bool is_input = 0, has_name = 0;
    for (struct name *name = names; name != NULL; name = name->next)
        if (name->file == file)
            has_name = 1, is_input |= name->is_input;
    for (struct name *name = names; name != NULL && has_name; name = name->next) {
        if (name->file == file || !(is_input || name->is_input))
            continue;
        if (name->file == NULL)
            name->file = __new_file(0);
        else if (name->file->views > 0)
            doubt_identity();
        else
            name->file->may_be_stale = 1;
    }
}

/* Comes before a change to a file's contents or its name. Null is a file that is not followed. */
void __note_change(struct file *file)
{
    if (file != NULL && file->is_device)
        return;
    if (file != NULL && __keeps_files())
        return outdate_others(file);
    has_any_changed = 1;
    if (__mapped_files > 0)
        doubt_identity();
}

/* Comes before an answer that has to agree with an earlier one. */
void __rely_on(const struct file *file)
{
    if (file->is_seen && !file->is_device && (has_any_changed || file->may_be_stale))
        doubt_identity();
}
