/* The position of a stream. */
#include "system.h"

/* In a kept file. */
size_t __position(FILE *stream)
{
    struct channel *channel = __channel_of(stream);
    bool appends = channel->flags & O_APPEND && channel->pending != NULL;
    size_t offset = appends ? channel->sink->size : channel->offset;
    return offset + channel->pending_size - (stream->pushed_back != EOF);
}

int fseek(FILE *stream, long offset, int origin)
{
    __use_stream(stream);
    if (KEPT_OUTPUT(stream) && !__flush(stream))
        return -1;
    if (origin == SEEK_CUR && stream->pushed_back != EOF)
        offset = offset - 1ul;
    struct channel *channel = __channel_of(stream);
    if (__seek(channel, &stream->seeking, offset, origin) < 0)
        return -1;
    if (channel != NULL)
        channel->is_read_ahead = 0;
    stream->is_at_end = stream->is_broken;
    stream->ahead = NOT_SEEN;
    stream->pushed_back = EOF;
    return 0;
}

long ftell(FILE *stream)
{
    __use_stream(stream);
    long position = __seek(__channel_of(stream), &stream->seeking, 0, SEEK_CUR);
    return position >= 0 && KEPT_INPUT(stream) ? __position(stream) : position;
}

void rewind(FILE *stream) { fseek(stream, 0, SEEK_SET), clearerr(stream); }
int fseeko(FILE *stream, long offset, int origin) { return fseek(stream, offset, origin); }
long ftello(FILE *stream) { return ftell(stream); }

/* An `fpos_t` starts with the offset. */
int fgetpos(FILE *stream, long *position) { return (*position = ftell(stream)) < 0 ? -1 : 0; }
int fsetpos(FILE *stream, const long *position) { return fseek(stream, *position, SEEK_SET); }
