/* Streams in memory. What is written reaches the program's buffer when the stream is flushed. */
#include "system.h"

/* A full buffer loses its last byte to the terminator, unless the stream appends. */
static ssize_t write_fixed(struct channel *channel, const char *start, size_t size)
{
    struct file *file = channel->sink;
    bool appends = channel->flags & O_APPEND, terminates = size == 0 || start[size - 1] != '\0';
    size_t offset = appends ? file->size : channel->offset;
    if (offset + size > channel->capacity) {
        if (channel->offset + terminates >= channel->capacity)
            return SET_ERRNO(ENOSPC), -1;
        size = channel->capacity - offset;
    }
    memmove(file->bytes + offset, start, size);
    channel->offset = offset + size;
    if (channel->offset > file->size) {
        file->size = channel->offset;
        if (terminates && (file->size < channel->capacity || !appends))
            file->bytes[MIN(file->size, channel->capacity - 1)] = '\0';
    }
    return size;
}

static FILE *open_memory(char *bytes, size_t size, int flags)
{
    struct file *file = __new_file(S_IFREG);
    file->bytes = bytes, file->size = size, file->has_size = 1;
    /* No name leads to it. */
    file->is_device = 1;
    return __new_stream(flags, __new_channel(file, flags), -1);
}

FILE *fmemopen(char *buffer, size_t capacity, const char *mode)
{
    int flags = __flags_of_mode(mode);
    if (flags < 0)
        return NULL;
    buffer = buffer ?: __allpaths_lend(capacity, "the buffer of `fmemopen`");
    size_t size = *mode == 'r' ? capacity : *mode == 'a' ? strnlen(buffer, capacity) : 0;
    FILE *stream = open_memory(buffer, size, flags);
    if (stream == NULL)
        return NULL;
    if (mode[0] == 'w' && mode[1] == '+')
        buffer[0] = '\0';
    stream->channel->write_memory = write_fixed, stream->channel->capacity = capacity;
    stream->channel->offset = *mode == 'a' ? size : 0;
    return stream;
}

/* The program may count on its block only until the next write, so each gives it a new one. */
static ssize_t write_growing(struct channel *channel, const char *start, size_t size)
{
    struct file *file = channel->sink;
    memmove(file->bytes + channel->offset, start, size);
    size_t end = channel->offset += size, before = file->size;
    file->size = end > before ? end : before;
    if (file->size != before || size > 0 || channel->last_published == NULL) {
        char *block = malloc(file->size + 1);
        __allpaths_assume(block != NULL);
        free(channel->last_published);
        channel->last_published = memcpy(block, file->bytes, file->size + 1);
    }
    *channel->published = channel->last_published, *channel->published_size = end;
    return size;
}

FILE *open_memstream(char **text, size_t *size)
{
    FILE *stream = open_memory(__new_contents(), 0, O_WRONLY);
    if (stream != NULL) {
        struct channel *channel = stream->channel;
        channel->write_memory = write_growing, channel->capacity = LARGEST_FILE / 2;
        channel->published = text, channel->published_size = size;
    }
    return stream;
}
