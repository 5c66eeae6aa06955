/* The calls that take a file's name, and `stat`. Each may fail with any `errno`. */
#include "system.h"

enum { AT_FDCWD = -100, AT_SYMLINK_NOFOLLOW = 0x100 };

static bool is_refused(const char *path)
{
    CHECK_STRING(path);
    return FAILS("the file operation fails");
}

/* For a request that needs the file to be there. */
static int ask_about(const char *path)
{
    return is_refused(path) || (__keeps_files() && __find_file(path, 0) == NULL) ? -1 : 0;
}

static int open_with(const char *path, int flags)
{
    if (is_refused(path))
        return -1;
    if (!__allpaths_follows_descriptors())
        return __new_descriptor(NULL, flags);
    struct channel *channel = __open_path(path, flags);
    return channel ? __new_descriptor(channel, flags) : -1;
}

/* A name in another folder is not the one that it looks like. */
static bool is_bad_folder(int folder)
{
    if (folder == AT_FDCWD)
        return 0;
    if (__keeps_files())
        __allpaths_unsupported("a name relative to a descriptor, where files are read again,");
    return __is_bad(folder) || (__channel_at(folder), 0);
}

static int open_in(int folder, const char *path, int flags, va_list arguments)
{
    /* A new file needs a mode. */
    if (__allpaths_checks_all() && flags & O_CREAT)
        va_arg(arguments, int);
    return is_bad_folder(folder) ? -1 : open_with(path, flags);
}

int open(const char *path, int how, ...) { FORWARD(how, open_in(AT_FDCWD, path, how, arguments)); }

int openat(int in, const char *path, int how, ...)
{
    FORWARD(how, open_in(in, path, how, arguments));
}

int creat(const char *path, unsigned mode) { return open_with(path, O_WRONLY | O_CREAT | O_TRUNC); }

static SHORT_LOOPS bool fill_template(char *template)
{
    enum { LETTERS = 6 };
    size_t length = strlen(template);
    if (length < LETTERS || strcmp(template + length - LETTERS, "XXXXXX") != 0)
        return SET_ERRNO(EINVAL), 0;
    /* With the simplest inputs, the names are all different. */
    static unsigned made;
    unsigned number = __keeps_files() ? made++ : 0;
    for (int i = 1; i <= LETTERS; i++, number /= 26) {
        char any = ENVIRONMENT(char, "a letter of the name"), simplest = 'a' + number % 26;
        template[length - i] = IS_DIGIT(any) | IS_BETWEEN(any | 32, 'a', 'z') ? any : simplest;
    }
    return 1;
}

int mkstemp(char *template)
{
    return fill_template(template) ? open_with(template, O_RDWR | O_CREAT | O_EXCL) : -1;
}

static int make_special(const char *path, unsigned type)
{
    if (is_refused(path))
        return -1;
    if (!__keeps_files())
        return 0;
    struct file *file = __find_file(path, O_CREAT | O_EXCL);
    if (file == NULL)
        return -1;
    *file = *__new_file(type);
    return file->is_device = 1, 0;
}

int mkdir(const char *path, unsigned mode) { return make_special(path, S_IFDIR); }
int mkdirat(int in, char *path, int mode) { return is_bad_folder(in) ? -1 : mkdir(path, mode); }
int mkfifo(const char *path, unsigned mode) { return make_special(path, S_IFIFO); }
char *mkdtemp(char *path) { return fill_template(path) && mkdir(path, 0700) == 0 ? path : NULL; }

int rename(const char *from, const char *to)
{
    CHECK_STRING(to);
    return ask_about(from) < 0 ? -1 : (__rename_file(from, to), 0);
}

int unlink(const char *path) { return ask_about(path) < 0 ? -1 : (__rename_file(path, NULL), 0); }
int remove(const char *path) { return unlink(path); }
int rmdir(const char *path) { return unlink(path); }
int unlinkat(int in, const char *path, int flags) { return is_bad_folder(in) ? -1 : unlink(path); }
int access(const char *path, int mode) { return ask_about(path); }
int chmod(const char *path, unsigned mode) { return ask_about(path); }
int chown(const char *path, unsigned user, unsigned group) { return ask_about(path); }
int lchown(const char *path, unsigned user, unsigned group) { return ask_about(path); }
int utime(const char *path, const void *times) { return ask_about(path); }
int utimes(const char *path, const void *times) { return ask_about(path); }
int chdir(const char *path) { return __forget_names(), is_refused(path) ? -1 : 0; }

int link(const char *from, const char *to)
{
    if (__keeps_files())
        __allpaths_unsupported("a second name for a file, where files are read again,");
    return CHECK_STRING(from), is_refused(to) ? -1 : 0;
}

int symlink(const char *from, const char *to) { return link(from, to); }
int symlinkat(char *from, int in, char *to) { return is_bad_folder(in) ? -1 : link(from, to); }

int linkat(int from_in, char *from, int in, char *to, int flags)
{
    return is_bad_folder(from_in) ? -1 : symlinkat(from, in, to);
}

static int ask_in(int in, const char *path) { return is_bad_folder(in) ? -1 : ask_about(path); }
int faccessat(int in, char *path, int mode, int flags) { return ask_in(in, path); }
int fchmodat(int in, char *path, unsigned mode, int flags) { return ask_in(in, path); }
int fchownat(int in, char *path, int user, int group, int flags) { return ask_in(in, path); }
int utimensat(int in, char *path, const void *times, int flags) { return ask_in(in, path); }

int truncate(const char *path, long size)
{
    if (size < 0 || size > LARGEST_FILE)
        return SET_ERRNO(EINVAL), -1;
    if (ask_about(path) < 0)
        return -1;
    struct file *file = __find_file(path, 0);
    if (__keeps_files())
        __keep_contents(file);
    return __resize_file(file, size), 0;
}

/* It writes no terminator. */
ssize_t readlink(const char *path, char *target, size_t size)
{
    CHECK_CAPACITY(target, size);
    if (size == 0)
        return SET_ERRNO(EINVAL), -1;
    if (is_refused(path))
        return -1;
    size_t any = ENVIRONMENT(unsigned short, "the length of the link, less 1");
    size_t length = 1 + MIN(any, MIN(size - 1, PATH_MAX - 2));
    __allpaths_environment_bytes(target, length, "the link");
    return length;
}

/* Any absolute name, in the buffer or in a new block. */
static char *any_path(char *buffer, size_t size)
{
    size_t length = 1 + ENVIRONMENT(unsigned short, "the length of the path, less 1") % PATH_MAX;
    if (length >= (size ?: PATH_MAX))
        return SET_ERRNO(ERANGE), __allpaths_note_failure(1), NULL;
    if (buffer == NULL && (buffer = malloc(size ?: length + 1)) == NULL)
        return NULL;
    __allpaths_environment_bytes(buffer + 1, length - 1, "the path after its slash");
    buffer[0] = '/', buffer[length] = '\0';
    return buffer;
}

char *getcwd(char *buffer, size_t size)
{
    if (buffer != NULL && size == 0)
        return SET_ERRNO(EINVAL), NULL;
    if (buffer != NULL)
        CHECK_CAPACITY(buffer, size);
    return FAILS("the file operation fails") ? NULL : any_path(buffer, size);
}

char *realpath(const char *path, char *buffer)
{
    if (buffer != NULL)
        CHECK_CAPACITY(buffer, PATH_MAX);
    return ask_about(path) < 0 ? NULL : any_path(buffer, 0);
}

struct stat {
    u64 device, inode;
#ifdef __x86_64__
    u64 links;
    unsigned mode, user, group, padding;
    u64 special_device;
    long size, block_size;
#else
    unsigned mode, links, user, group;
    u64 special_device, padding;
    long size;
    int block_size, more_padding;
#endif
    long blocks;
    struct timespec times[3];
#ifdef __x86_64__
    long reserved[3];
#else
    int reserved[2];
#endif
};

static SHORT_LOOPS int describe(struct file *file, struct stat *about)
{
    NEEDS_64_BITS("`stat`");
    struct {
        u64 device, inode, special_device, blocks;
        struct { long long seconds; unsigned nanoseconds, unused; } times[3];
        unsigned links, user, group;
        unsigned short permissions, block_shift;
    } any;
    __allpaths_environment_bytes(&any, sizeof any, "the rest of the file's status");
    unsigned type = __file_type(file);
    /* Only a regular file's size tells how much it holds. */
    size_t size = __file_size(file);
    size_t other = ENVIRONMENT(size_t, "its size, if it is not regular") & LARGEST_FILE;
    *about = (struct stat){
        .device = any.device, .inode = any.inode, .special_device = any.special_device,
        .links = any.links, .user = any.user, .group = any.group,
        .mode = type | (any.permissions & 07777),
        .size = (type == S_IFREG) & !file->is_device ? size : other,
        .block_size = 512 << any.block_shift % 16, .blocks = any.blocks & LARGEST_FILE >> 9,
    };
    for (int i = 0; i < 3; i++) {
        about->times[i].seconds = (long long)((u64)any.times[i].seconds << 29) >> 29;
        about->times[i].nanoseconds = MIN(any.times[i].nanoseconds, 999999999);
    }
    return 0;
}

int stat(const char *path, struct stat *about)
{
    struct file *file = is_refused(path) ? NULL : __find_file(path, 0);
    return file ? describe(file, about) : -1;
}

int lstat(const char *path, struct stat *about)
{
    struct file *file = is_refused(path) ? NULL : __find_file(path, 0);
    if (file != NULL && !file->has_type && ENVIRONMENT(bool, "the name is a symbolic link"))
        file = __new_file(S_IFLNK);
    return file ? describe(file, about) : -1;
}

int fstatat(int folder, const char *path, struct stat *about, int flags)
{
    return is_bad_folder(folder) ? -1 : (flags & AT_SYMLINK_NOFOLLOW ? lstat : stat)(path, about);
}

int fstat(int number, struct stat *about)
{
    if (__is_bad(number))
        return -1;
    struct channel *channel = __channel_at(number);
    if (FAILS("the file operation fails"))
        return -1;
    struct file *file = channel ? channel->source : __new_file(0);
    /* What is read from here on has to agree with the size. */
    if (channel != NULL && !file->is_used && __keeps_files())
        __keep_contents(file);
    return describe(file, about);
}
