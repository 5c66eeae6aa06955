/* Reading from streams. Unless a file's contents are kept, what is read is an input, and may end at
 * any point. Reading may fail, in a program that could tell. */
#include "system.h"

/* An error lasts until `clearerr`, as it does on a directory. */
static void end_input(FILE *stream)
{
    stream->is_at_end = 1;
    if (__allpaths_reading_may_fail() && FAILS("reading fails"))
        stream->has_error = stream->is_broken = 1;
}

static bool has_more(FILE *stream)
{
    if (stream->is_at_end)
        return 0;
    if (ENVIRONMENT(bool, "there is more input"))
        return 1;
    return end_input(stream), 0;
}

static size_t read_kept(FILE *stream, void *buffer, size_t size)
{
    struct channel *channel = __channel_of(stream);
    if (stream->is_at_end || size == 0)
        return 0;
    ssize_t count = __read_kept(channel, buffer, size);
    channel->is_read_ahead = 1;
    if (count < 0)
        return stream->is_at_end = stream->has_error = stream->is_broken = 1, 0;
    if (count == size)
        return size;
    /* A pipe that is still open would have to wait for the rest. */
    if (channel->source->has_writer)
        return count + read_kept(stream, (char *)buffer + count, size - count);
    return stream->is_at_end = 1, count;
}

int fgetc(FILE *stream)
{
    if (!__begin_reading(stream))
        return EOF;
    int c = stream->pushed_back;
    if (c != EOF)
        return stream->pushed_back = EOF, c;
    if (KEPT_INPUT(stream)) {
        unsigned char byte;
        return read_kept(stream, &byte, 1) == 1 ? byte : EOF;
    }
    enum look seen = stream->ahead;
    stream->ahead = NOT_SEEN;
    if (!has_more(stream))
        return EOF;
    c = ENVIRONMENT(unsigned char, "the input");
    if (seen > SEEN)
        __allpaths_assume(seen == NO_DIGIT ? !IS_DIGIT(c) : !IS_SPACE(c));
    return c;
}

int getc(FILE *stream) { return fgetc(stream); }
int _IO_getc(FILE *stream) { return fgetc(stream); }
int getchar(void) { return fgetc(stdin); }

int ungetc(int c, FILE *stream)
{
    __use_stream(stream);
    if (c == EOF)
        return EOF;
    if (stream->pushed_back != EOF)
        __allpaths_unsupported("pushing back a second character");
    stream->is_at_end = stream->is_broken;
    return stream->pushed_back = (unsigned char)c;
}

static bool summarises_lines(FILE *stream)
{
    USE_BUFFER(stream);
    if (__allpaths_has_channels() && (!__begin_reading(stream) || KEPT_INPUT(stream)))
        return 0;
    return stream->can_read && stream->pushed_back == EOF && __allpaths_summarises();
}

/* The length of the next line, or 0 at the end. */
static size_t unknown_length(FILE *stream, size_t most)
{
    stream->ahead = NOT_SEEN;
    if (!has_more(stream))
        return 0;
    size_t length = UNKNOWN(size_t);
    __allpaths_assume((length > 0) & (length <= most));
    stream->is_at_end = UNKNOWN(bool);
    return length;
}

char *fgets(char *line, int size, FILE *stream)
{
    CHECK_CAPACITY(line, size);
    if (size > 1 && summarises_lines(stream)) {
        size_t length = unknown_length(stream, size - 1);
        return length == 0 ? NULL : (__allpaths_unknown_line(line, size, length), line);
    }
    int length = 0;
    for (int c = 0; length < size - 1 && c != '\n' && (c = fgetc(stream)) != EOF;)
        line[length++] = c;
    if (stream->is_broken || (length == 0 && size != 1))
        return NULL;
    line[length] = '\0';
    return line;
}

char *gets(char *line)
{
    size_t length = 0;
    int c;
    while ((c = getchar()) != EOF && c != '\n')
        line[length++] = c;
    if (length == 0 && c == EOF)
        return NULL;
    line[length] = '\0';
    return line;
}

static bool resize(char **line, size_t *capacity, size_t size)
{
    char *moved = realloc(*line, size);
    if (moved != NULL)
        *line = moved, *capacity = size;
    return moved != NULL;
}

static ssize_t unknown_getdelim(char **line, size_t *capacity, FILE *stream)
{
    size_t length = unknown_length(stream, SIZE_MAX / 2 - 1);
    if (length == 0)
        return -1;
    size_t size = UNKNOWN(size_t) & SIZE_MAX / 2;
    if (UNKNOWN(bool))
        __allpaths_assume(resize(line, capacity, size));
    else
        *capacity = __allpaths_resize_in_place(*line, *capacity, size);
    __allpaths_assume(length < *capacity);
    __allpaths_unknown_line(*line, *capacity, length);
    /* The line may go on, with no room for the rest. */
    void *more = malloc(1);
    return more ? free(more), (ssize_t)length : -1;
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream)
{
    enum { FIRST_CAPACITY = 120 };
    /* glibc drops a block that is said to have no room. */
    if (*line != NULL && *capacity == 0)
        *line = NULL;
    if (*line == NULL && !resize(line, capacity, FIRST_CAPACITY))
        return -1;
    CHECK_CAPACITY(*line, *capacity);
    if (*capacity > 1 && summarises_lines(stream))
        return unknown_getdelim(line, capacity, stream);
    size_t length = 0;
    for (int c = EOF; c != (unsigned char)delimiter && (c = fgetc(stream)) != EOF;) {
        if (length + 2 > *capacity && !resize(line, capacity, 2 * length + FIRST_CAPACITY))
            return -1;
        (*line)[length++] = c;
        (*line)[length] = '\0';
    }
    return length > 0 ? (ssize_t)length : -1;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream)
{
    return getdelim(line, capacity, '\n', stream);
}

size_t fread(char *buffer, size_t each, size_t count, FILE *stream)
{
    size_t size = each * count, done = 0;
    if (size == 0 || !__begin_reading(stream))
        return 0;
    stream->ahead = NOT_SEEN;
    if (stream->pushed_back != EOF)
        buffer[done++] = fgetc(stream);
    if (KEPT_INPUT(stream))
        return (done + read_kept(stream, buffer + done, size - done)) / each;
    if (!stream->is_at_end)
        done += __read_some(buffer + done, size - done);
    if (done == size)
        return count;
    if (!stream->is_at_end)
        end_input(stream);
    return done / each;
}
