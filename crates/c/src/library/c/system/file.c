/* Files, their contents and positions in them. See system.h. */
#include "system.h"

/* 0 is success. */
bool __fail_with(int code)
{
    if (code == 0)
        return 0;
    *__errno_location() = code;
    return 1;
}

/* Fills any part of the buffer, from its start. */
size_t __read_some(void *buffer, size_t size)
{
    size_t any = ENVIRONMENT(size_t, "the number of bytes read"), count = any < size ? any : size;
    __allpaths_environment_bytes(buffer, count, "the input");
    return count;
}

/* A path that has begun to keep files goes on, or a kept file could miss a write. */
bool __keeps_files(void)
{
    static bool is_keeping;
    if (__allpaths_follows_files() && !is_keeping && !__allpaths_summarises())
        is_keeping = 1;
    return __allpaths_follows_files() && is_keeping;
}

/* A type of 0 is any. */
struct file *__new_file(unsigned type)
{
    struct file *file = NEW(struct file);
    file->type = type, file->has_type = type != 0;
    file->is_device = type == S_IFIFO || type == S_IFSOCK;
    file->seeking = type == S_IFREG ? SEEKS : file->is_device ? IS_PIPE : MAY_SEEK;
    return file;
}

struct channel *__new_channel(struct file *file, int flags)
{
    struct channel *channel = NEW(struct channel);
    channel->source = channel->sink = file;
    channel->flags = flags & (O_ACCMODE | O_APPEND | O_NONBLOCK);
    return channel;
}

char *__new_contents(void) { return __allpaths_lend(LARGEST_FILE, "the contents of a file"); }

static size_t any_size(struct file *file)
{
    if (!file->has_size)
        file->size = ENVIRONMENT(size_t, "the size of the file") & LARGEST_FILE, file->has_size = 1;
    return file->size;
}

/* For an answer to the program. */
size_t __file_size(struct file *file)
{
    __rely_on(file);
    return file->is_seen = 1, any_size(file);
}

unsigned __file_type(struct file *file)
{
    if (file->has_type)
        return file->type;
    unsigned any = ENVIRONMENT(unsigned short, "the type of the file, if not regular") & S_IFMT;
    bool is_queue = (any == S_IFIFO) | (any == S_IFSOCK);
    bool is_other = (any == S_IFCHR) | (any == S_IFDIR) | (any == S_IFBLK);
    if (file->seeking == IS_PIPE)
        file->type = is_queue | (any == S_IFCHR) ? any : S_IFIFO;
    else
        file->type = is_other | (is_queue & (file->seeking == MAY_SEEK)) ? any : S_IFREG;
    return file->has_type = 1, file->type;
}

void __keep_contents(struct file *file)
{
    if (file->bytes != NULL || file->is_device)
        return;
    size_t size = any_size(file);
    file->bytes = __new_contents();
    __allpaths_environment_bytes(file->bytes, size, "the file");
}

static void prepare_change(struct file *file)
{
    if (file->views > 0)
        __allpaths_unsupported("changing a file while it is mapped");
    __note_change(file);
}

/* All that lies past the end of a kept file is 0. */
void __resize_file(struct file *file, size_t size)
{
    if (!file->is_queue)
        prepare_change(file);
    if (file->bytes != NULL && size < file->size) {
        char *old = file->bytes;
        file->bytes = memmove(__new_contents(), old, size);
    }
    file->size = size, file->has_size = 1, file->is_seen |= !file->is_queue;
}

struct channel *__open_path(const char *path, int flags)
{
    struct file *file = flags & O_TMPFILE ? __new_file(S_IFREG) : __find_file(path, flags);
    if (file == NULL)
        return NULL;
    if (flags & (O_TRUNC | O_TMPFILE))
        __resize_file(file, 0);
    if (__keeps_files())
        __keep_contents(file);
    return __new_channel(file, flags);
}

struct file *__new_queue(void)
{
    struct file *queue = __new_file(S_IFIFO);
    queue->bytes = __new_contents();
    queue->is_queue = queue->has_size = queue->has_reader = queue->has_writer = 1;
    return queue;
}

static void wait_for_nobody(const struct channel *channel)
{
    if (*__allpaths_has_handler())
        __allpaths_unsupported("waiting on a pipe for a signal handler");
    if (!(channel->flags & O_NONBLOCK))
        __allpaths_deadlock("the program waits for ever on a pipe whose other end it holds itself");
}

static ssize_t read_queue(struct channel *channel, void *buffer, size_t size)
{
    struct file *queue = channel->source;
    if (queue->taken == queue->size && queue->has_writer && size > 0)
        return wait_for_nobody(channel), SET_ERRNO(EAGAIN), -1;
    size_t count = MIN(size, queue->size - queue->taken);
    memmove(buffer, queue->bytes + queue->taken, count);
    /* An empty queue is always the same state. */
    if ((queue->taken += count) == queue->size)
        __resize_file(queue, queue->taken = 0);
    return count;
}

static ssize_t write_queue(struct file *queue, const void *start, size_t size)
{
    /* Unless SIGPIPE is ignored, the program ends here, which is no violation. */
    if (!queue->has_reader || !queue->has_writer)
        return SET_ERRNO(EPIPE), __allpaths_note_failure(1), -1;
    if (size > PAGE_SIZE || queue->size - queue->taken + size > PAGE_SIZE)
        __allpaths_unsupported("leaving more than 4096 bytes in a pipe, which may be full then,");
    memmove(queue->bytes + queue->size, start, size);
    return queue->size += size, size;
}

ssize_t __read_kept(struct channel *channel, void *buffer, size_t size)
{
    struct file *file = channel->source;
    if (file->is_queue)
        return read_queue(channel, buffer, size);
    if (file->mappings > 0)
        __allpaths_unsupported("reading a file while it is mapped for writing");
    __rely_on(file);
    if (channel->write_memory == NULL && FAILS("reading fails"))
        return -1;
    if (channel->offset >= file->size)
        return file->is_seen = 1, 0;
    size_t count = size == 1 ? 1 : MIN(size, file->size - channel->offset);
    memmove(buffer, file->bytes + channel->offset, count);
    return channel->offset += count, count;
}

void __write_unkept(struct file *file)
{
    prepare_change(file);
    file->has_size = 0, file->size = 0;
}

/* It may write only a part. */
ssize_t __write_kept(struct channel *channel, const void *start, size_t size)
{
    struct file *file = channel->sink;
    if (channel->write_memory != NULL)
        return channel->write_memory(channel, start, size);
    if (file->is_queue)
        return write_queue(file, start, size);
    if (size == 0)
        return 0;
    prepare_change(file);
    if (FAILS("writing fails"))
        return -1;
    if (size > 1 && FAILURE(bool, "only a part is written")) {
        size = 1 + MIN(FAILURE(size_t, "the number written, less 1"), size - 2);
        __allpaths_note_failure(1);
    }
    size_t offset = channel->flags & O_APPEND ? file->size : channel->offset, end = offset + size;
    if (end > LARGEST_FILE)
        return SET_ERRNO(EFBIG), __allpaths_note_failure(1), -1;
    memmove(file->bytes + offset, start, size);
    size_t before = file->size;
    file->size = end > before ? end : before;
    return channel->offset = end, size;
}

bool __can_seek(enum seeking *seeking)
{
    if (*seeking == MAY_SEEK && __allpaths_checks_all() && ENVIRONMENT(bool, "the file is a pipe"))
        *seeking = IS_PIPE;
    if (*seeking == IS_PIPE)
        return SET_ERRNO(ESPIPE), __allpaths_note_failure(1), 0;
    *seeking = SEEKS;
    return 1;
}

/* In a summary, what is read again is a new input, which would seem to be a way out of a loop that
 * only rereads. So the contents are kept after this many seeks that may go back. */
enum { MOST_REWINDS = 3 };

/* Begins to keep a file that was open before the program could know that it seeks. */
static void prepare_seek(struct channel *channel, bool may_go_back)
{
    struct file *file = channel->source;
    if (file->bytes != NULL || file->is_device || !__allpaths_follows_files())
        return;
    if (__keeps_files()) {
        if (file->is_used)
            __allpaths_unsupported("seeking in a standard stream that has been read or written");
    } else if (!may_go_back || !file->is_used || ++file->rewinds < MOST_REWINDS) {
        return;
    } else {
        channel->offset = UNKNOWN(size_t) & LARGEST_FILE;
    }
    __keep_contents(file);
}

/* Gives the new position. With no channel, `seeking` tells whether there is any. */
long __seek(struct channel *channel, enum seeking *seeking, long offset, int origin)
{
    if (!IS_BETWEEN(origin, SEEK_SET, SEEK_END) || (origin == SEEK_SET && offset < 0))
        return SET_ERRNO(EINVAL), -1;
    struct file *file = channel ? channel->source : NULL;
    if (file != NULL && file->has_type && file->seeking == MAY_SEEK) {
        if ((file->type == S_IFIFO) | (file->type == S_IFSOCK))
            file->seeking = IS_PIPE;
        else if (file->type != S_IFCHR)
            file->seeking = SEEKS;
    }
    if (!__can_seek(file ? &file->seeking : seeking))
        return -1;
    if (file != NULL)
        prepare_seek(channel, origin != SEEK_CUR || offset < 0), channel->has_ended = 0;
    if (file == NULL || file->bytes == NULL) {
        if (origin != SEEK_SET && offset < 0 && FAILS("the seek goes before the start"))
            return -1;
        return origin == SEEK_SET ? offset : ENVIRONMENT(u64, "the position") & LARGEST_FILE;
    }
    size_t base = origin == SEEK_CUR ? channel->offset : origin == SEEK_END ? __file_size(file) : 0;
    file->is_seen |= origin != SEEK_CUR || offset != 0;
    size_t target = base + offset, most = channel->write_memory ? channel->capacity : LARGEST_FILE;
    if (target > most)
        return SET_ERRNO(EINVAL), -1;
    return channel->offset = target;
}
