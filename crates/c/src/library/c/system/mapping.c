/* sys/mman.h. A mapping is a block of whole pages, which ends with the last page of its file. */
#include "system.h"

#define MAP_FAILED ((void *)-1)
#define WHOLE_PAGES(size) (((size) + PAGE_SIZE - 1) & -(size_t)PAGE_SIZE)

enum { PROT_READ = 1, PROT_WRITE = 2 };
enum { MAP_SHARED = 1, MAP_TYPE = 3, MAP_FIXED = 0x10, MAP_ANONYMOUS = 0x20 };

/* Whether a mapping has lost its address is no concern of the leak check. */
static struct mapping {
    struct mapping *next;
    char *start;
    size_t size, backed_size;
    /* The kept file that it shows, and from where. */
    struct file *file;
    size_t offset;
    bool has_file, is_shared, writes_file;
} *mappings;

static void protect(const struct mapping *mapping, int protection)
{
    if (!(protection & (PROT_READ | PROT_WRITE)))
        __allpaths_unsupported("a mapping that cannot be read");
    __allpaths_protect(mapping->start, mapping->backed_size, !(protection & PROT_WRITE));
}

/* Tells how many bytes of a file a mapping shows. */
static size_t shown_part(struct channel *channel, size_t size, size_t offset)
{
    if (channel == NULL || channel->source->is_device)
        return size;
    if (!channel->source->is_used && __keeps_files())
        __keep_contents(channel->source);
    size_t whole = __file_size(channel->source);
    return offset < whole ? MIN(size, whole - offset) : 0;
}

/* A mapping is a copy of its file, so neither may change while the other can be seen. */
static SHORT_LOOPS void add_view(const struct mapping *mapping)
{
    struct file *file = mapping->file;
    for (struct mapping *other = mappings; other != NULL; other = other->next)
        if (other->has_file && (other->writes_file || mapping->writes_file))
            if (file == NULL || other->file == NULL || file == other->file)
                __allpaths_unsupported("a second mapping of a file that is mapped for writing");
    if (mapping->writes_file)
        __note_change(file);
    if (file != NULL)
        file->views++, file->mappings += mapping->writes_file;
    __mapped_files++;
}

void *mmap(void *hint, size_t size, int protection, int flags, int number, long offset)
{
    bool has_file = !(flags & MAP_ANONYMOUS), is_shared = flags & MAP_SHARED;
    if (flags & MAP_FIXED)
        __allpaths_unsupported("a mapping at a fixed address");
    if (has_file && __is_bad(number))
        return MAP_FAILED;
    struct channel *channel = has_file ? __channel_at(number) : NULL;
    if (size == 0 || offset < 0 || offset % PAGE_SIZE != 0 || !(flags & MAP_TYPE))
        return SET_ERRNO(EINVAL), MAP_FAILED;
    bool writes_file = has_file && is_shared && protection & PROT_WRITE;
    int access = channel ? channel->flags : O_RDWR;
    if (!CAN_READ(access) || (writes_file && !CAN_WRITE(access)))
        return SET_ERRNO(EACCES), MAP_FAILED;
    if (size > LARGEST_FILE || (channel != NULL && channel->source->is_queue))
        return SET_ERRNO(ENOMEM), __allpaths_note_failure(1), MAP_FAILED;
    if (FAILS("`mmap` fails"))
        return MAP_FAILED;
    size = WHOLE_PAGES(size);
    size_t shown = has_file ? shown_part(channel, size, offset) : size;
    struct mapping *mapping = NEW(struct mapping);
    struct file *file = channel && channel->source->bytes ? channel->source : NULL;
    size_t backed_size = WHOLE_PAGES(shown);
    *mapping = (struct mapping){ mappings, __allpaths_map(backed_size), size, backed_size,
                                 file, offset, has_file, is_shared, writes_file };
    if (has_file)
        add_view(mapping);
    if (file != NULL && shown > 0)
        memmove(mapping->start, file->bytes + offset, shown);
    else if (file == NULL && has_file)
        __allpaths_environment_bytes(mapping->start, shown, "the file");
    protect(mappings = mapping, protection);
    return mapping->start;
}

/* The link to the mapping that is just this range. */
static SHORT_LOOPS struct mapping **find_mapping(const char *start, size_t size)
{
    __allpaths_check_readable(start, 0);
    struct mapping **link = &mappings;
    while (*link != NULL && !__allpaths_share_object((*link)->start, start))
        link = &(*link)->next;
    if (*link == NULL || (*link)->start != start || WHOLE_PAGES(size) < (*link)->size)
        __allpaths_unsupported("a range that is not one whole mapping of the program's");
    __allpaths_require(WHOLE_PAGES(size) == (*link)->size, "the range is longer than the mapping");
    return link;
}

int munmap(void *start, size_t size)
{
    if (size == 0 || start == MAP_FAILED)
        return SET_ERRNO(EINVAL), -1;
    if (start == NULL)
        return 0;
    struct mapping **link = find_mapping(start, size), *mapping = *link;
    struct file *file = mapping->file;
    size_t offset = mapping->offset;
    if (file != NULL && mapping->writes_file && offset < file->size)
        memmove(file->bytes + offset, start, MIN(mapping->size, file->size - offset));
    if (file != NULL)
        file->views--, file->mappings -= mapping->writes_file;
    __mapped_files -= mapping->has_file;
    *link = mapping->next;
    __allpaths_protect(start, mapping->backed_size, 0);
    return __allpaths_take_back(start), 0;
}

int mprotect(void *start, size_t size, int protection)
{
    struct mapping *mapping = *find_mapping(start, size);
    if (mapping->has_file && mapping->is_shared && protection & PROT_WRITE)
        __allpaths_unsupported("making a shared mapping of a file writable");
    return FAILS("`mprotect` fails") ? -1 : (protect(mapping, protection), 0);
}

static int ask_mapping(void *start)
{
    return __allpaths_check_readable(start, 0), FAILS("the request fails") ? -1 : 0;
}

int msync(void *start, size_t size, int flags) { return ask_mapping(start); }
int mlock(void *start, size_t size) { return ask_mapping(start); }
int munlock(void *start, size_t size) { return ask_mapping(start); }
int posix_madvise(void *start, size_t size, int advice) { return ask_mapping(start) ? EINVAL : 0; }

int madvise(void *start, size_t size, int advice)
{
    enum { MADV_WILLNEED = 3 };
    if (!IS_BETWEEN(advice, 0, MADV_WILLNEED))
        __allpaths_unsupported("advice to `madvise` that may change the memory");
    return ask_mapping(start);
}
