/* Streams: opening, closing and their status. */
#include "system.h"

#define STANDARD(number) .pushed_back = EOF, .is_standard = 1, .descriptor = number

static FILE standard_input = { STANDARD(0), .can_read = 1 };
static FILE standard_output = { STANDARD(1), .can_write = 1 };
static FILE standard_error = { STANDARD(2), .can_write = 1, .is_unbuffered = 1 };

FILE *stdin = &standard_input;
FILE *stdout = &standard_output;
FILE *stderr = &standard_error;

bool __has_buffers = 0;

void __use_stream(FILE *stream)
{
    __allpaths_require(stream->can_read | stream->can_write, "the stream is closed");
    USE_BUFFER(stream);
}

/* `dup2` can change where a standard stream leads. */
struct channel *__channel_of(FILE *stream)
{
    if (FOLLOWS_CHANNELS && stream->is_standard)
        return __standard_channel(stream->descriptor);
    return __allpaths_has_channels() ? stream->channel : NULL;
}

bool __is_kept(FILE *stream, bool is_output)
{
    struct channel *channel = __channel_of(stream);
    return channel != NULL && (is_output ? channel->sink : channel->source)->bytes != NULL;
}

/* The buffers that `exit` would flush. Pointers to their streams would hide it when one is lost. */
static const char *output_buffers[8];
enum { MOST_BUFFERS = sizeof output_buffers / sizeof *output_buffers };

static SHORT_LOOPS void flush_buffers(void)
{
    for (int i = 0; i < MOST_BUFFERS; i++)
        if (output_buffers[i] != NULL)
            __allpaths_check_readable(output_buffers[i], 0);
}

static SHORT_LOOPS void replace_buffer(FILE *stream, const char *buffer)
{
    if (__allpaths_checks_all() && stream->can_write && stream->buffer != buffer) {
        int i = 0;
        while (output_buffers[i] != stream->buffer)
            if (++i == MOST_BUFFERS)
                __allpaths_unsupported("giving buffers to more than 8 streams");
        output_buffers[i] = buffer;
        *__allpaths_flush_hook() = flush_buffers;
    }
    stream->buffer = buffer;
}

static bool refuse(FILE *stream)
{
    __use_stream(stream);
    SET_ERRNO(EBADF);
    stream->has_error = 1;
    return 0;
}

/* Its descriptor may have been closed behind its back. */
static struct channel *use_channel(FILE *stream)
{
    if (__allpaths_follows_descriptors() && !stream->is_standard && stream->descriptor >= 0)
        __channel_at(stream->descriptor);
    return __channel_of(stream);
}

bool __begin_reading(FILE *stream)
{
    USE_BUFFER(stream);
    if (!stream->can_read)
        return refuse(stream);
    struct channel *channel = __allpaths_has_channels() ? use_channel(stream) : NULL;
    if (channel != NULL && channel->source->bytes == NULL)
        channel->source->is_used = __allpaths_follows_files();
    return !KEPT_OUTPUT(stream) || channel->pending == NULL || __flush(stream);
}

bool __begin_writing(FILE *stream)
{
    USE_BUFFER(stream);
    if (!stream->can_write)
        return refuse(stream);
    struct channel *channel = __allpaths_has_channels() ? use_channel(stream) : NULL;
    if (FOLLOWS_CHANNELS && channel != NULL && channel->sink->bytes == NULL)
        __write_unkept(channel->sink);
    return 1;
}

static SHORT_LOOPS bool has_letter(const char *mode, char letter)
{
    while (*mode != '\0' && *mode != letter)
        mode++;
    return *mode != '\0';
}

/* As `open` takes them, or -1. */
int __flags_of_mode(const char *mode)
{
    if (*mode != 'r' && *mode != 'w' && *mode != 'a')
        return SET_ERRNO(EINVAL), -1;
    int flags = has_letter(mode, '+') ? O_RDWR : *mode == 'r' ? O_RDONLY : O_WRONLY;
    if (*mode == 'r')
        return flags;
    flags |= O_CREAT | (*mode == 'w' ? O_TRUNC : O_APPEND);
    return has_letter(mode, 'x') ? flags | O_EXCL : flags;
}

static void set_up(FILE *stream, int flags, struct channel *channel, int descriptor)
{
    *stream = (FILE){ CAN_READ(flags), CAN_WRITE(flags), .pushed_back = EOF, descriptor };
    stream->channel = channel;
    if (channel != NULL && (flags & (O_APPEND | O_ACCMODE)) == (O_APPEND | O_WRONLY))
        channel->offset = channel->sink->bytes ? channel->sink->size : 0;
}

FILE *__new_stream(int flags, struct channel *channel, int descriptor)
{
    FILE *stream = __allpaths_allocate_stream(sizeof *stream);
    if (stream != NULL)
        set_up(stream, flags, channel, descriptor);
    return stream;
}

static FILE *open_stream(const char *path, int flags)
{
    if (flags < 0 || FAILS("the file cannot be opened"))
        return NULL;
    FILE *stream = __allpaths_allocate_stream(sizeof *stream);
    if (stream == NULL)
        return NULL;
    struct channel *channel = FOLLOWS_CHANNELS ? __open_path(path, flags) : NULL;
    if (FOLLOWS_CHANNELS && channel == NULL)
        return __allpaths_free_stream(stream), NULL;
    return set_up(stream, flags, channel, -1), stream;
}

FILE *tmpfile(void) { return open_stream(NULL, O_RDWR | O_TMPFILE); }

FILE *fopen(const char *path, const char *mode)
{
    CHECK_STRING(path);
    return open_stream(path, __flags_of_mode(mode));
}

FILE *fdopen(int descriptor, const char *mode)
{
    int flags = __flags_of_mode(mode);
    if (flags < 0 || __is_bad(descriptor))
        return NULL;
    struct channel *channel = __channel_at(descriptor);
    int access = channel ? channel->flags & O_ACCMODE : O_RDWR;
    if (access != O_RDWR && access != (flags & O_ACCMODE))
        return SET_ERRNO(EINVAL), NULL;
    if (channel != NULL)
        channel->flags |= flags & O_APPEND;
    return FAILS("the file cannot be opened") ? NULL : __new_stream(flags, channel, descriptor);
}

/* Tells whether all that was written has arrived. */
static bool shut(FILE *stream)
{
    bool is_output = stream->can_write, is_kept = KEPT_OUTPUT(stream);
    bool is_whole = !KEPT_OUTPUT(stream) || !is_output || __flush(stream);
    if ((FOLLOWS_CHANNELS || __allpaths_uses_descriptors()) && stream->descriptor >= 0)
        __close_descriptor(stream->descriptor);
    if (__allpaths_writing_may_fail() && is_output && !is_kept)
        return !__write_fails(NULL);
    return is_whole;
}

int fclose(FILE *stream)
{
    __allpaths_require(stream != NULL, "`fclose` is given a null pointer");
    bool is_static = stream == &standard_input || stream == &standard_output
        || stream == &standard_error;
    if (is_static)
        __use_stream(stream);
    else
        __allpaths_check_stream(stream);
    if (__has_buffers)
        USE_BUFFER(stream), replace_buffer(stream, NULL);
    bool is_whole = shut(stream);
    if (is_static)
        stream->can_read = stream->can_write = 0, *__allpaths_has_closed_stream() = 1;
    else
        __allpaths_free_stream(stream);
    return is_whole ? 0 : EOF;
}

FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    __use_stream(stream);
    if (path == NULL)
        return FAILS("the file cannot be opened") ? NULL : stream;
    CHECK_STRING(path);
    if (__has_buffers)
        replace_buffer(stream, NULL);
    int flags = __flags_of_mode(mode), descriptor = stream->descriptor;
    if (stream->can_write && KEPT_OUTPUT(stream))
        __flush(stream);
    if (flags < 0 || FAILS("the file cannot be opened"))
        return NULL;
    struct channel *channel = FOLLOWS_CHANNELS ? __open_path(path, flags) : NULL;
    if (FOLLOWS_CHANNELS && channel == NULL)
        return NULL;
    /* The descriptor keeps its number, and leads to the new file. */
    struct descriptor *it = descriptor < 0 ? NULL : __find_descriptor(descriptor);
    if (it != NULL && !it->is_closed)
        it->channel = channel, channel->users++;
    return set_up(stream, flags, channel, descriptor), stream;
}

static void refuse_other_processes(void)
{
    if (__keeps_files())
        __allpaths_unsupported("running a command in a program that comes back to its files");
}

FILE *popen(const char *command, const char *mode)
{
    CHECK_STRING(command);
    refuse_other_processes();
    if (*mode != 'r' && *mode != 'w')
        return SET_ERRNO(EINVAL), NULL;
    int flags = *mode == 'r' ? O_RDONLY : O_WRONLY;
    struct channel *channel = FOLLOWS_CHANNELS ? __new_channel(__new_file(S_IFIFO), flags) : NULL;
    return FAILS("the command cannot be started") ? NULL : __new_stream(flags, channel, -1);
}

static int any_status(void)
{
    return FAILS("waiting fails") ? -1 : ENVIRONMENT(unsigned short, "the command's status");
}

int pclose(FILE *stream) { return fclose(stream), any_status(); }

int system(const char *command)
{
    if (command == NULL)
        return ENVIRONMENT(bool, "there is a shell");
    return CHECK_STRING(command), refuse_other_processes(), any_status();
}

/* Whether `scanf` met the end is settled only here, so a program that never asks does not fork. */
static bool has_ended(FILE *stream)
{
    __use_stream(stream);
    if (stream->ahead != NOT_SEEN && stream->pushed_back == EOF)
        ungetc(fgetc(stream), stream);
    return stream->is_at_end;
}

int feof(FILE *stream) { return has_ended(stream) & !stream->is_broken; }
int ferror(FILE *stream) { return has_ended(stream), stream->has_error; }

void clearerr(FILE *stream)
{
    __use_stream(stream);
    stream->is_at_end = stream->has_error = stream->is_broken = 0;
}

int fileno(FILE *stream)
{
    __use_stream(stream);
    struct channel *channel = __channel_of(stream);
    if (channel != NULL && channel->write_memory != NULL)
        return SET_ERRNO(EBADF), -1;
    if (stream->descriptor < 0)
        stream->descriptor = __new_descriptor(channel, 0);
    return stream->descriptor;
}

void flockfile(FILE *stream) { __use_stream(stream); }
void funlockfile(FILE *stream) { __use_stream(stream); }
int ftrylockfile(FILE *stream) { return __use_stream(stream), 0; }

enum { FULLY_BUFFERED, LINE_BUFFERED, UNBUFFERED, BUFSIZ = 8192 };

int setvbuf(FILE *stream, char *buffer, int mode, size_t size)
{
    __use_stream(stream);
    if (!IS_BETWEEN(mode, 0, UNBUFFERED))
        return EOF;
    if (__allpaths_has_channels())
        stream->is_unbuffered = mode != FULLY_BUFFERED;
    if (mode == UNBUFFERED)
        replace_buffer(stream, NULL);
    else if (buffer != NULL)
        __allpaths_check_readable(buffer, size), replace_buffer(stream, buffer), __has_buffers = 1;
    return 0;
}

void setbuffer(FILE *stream, char *buffer, size_t size)
{
    setvbuf(stream, buffer, buffer ? FULLY_BUFFERED : UNBUFFERED, size);
}

void setbuf(FILE *stream, char *buffer) { setbuffer(stream, buffer, BUFSIZ); }
void setlinebuf(FILE *stream) { setvbuf(stream, NULL, LINE_BUFFERED, 0); }
