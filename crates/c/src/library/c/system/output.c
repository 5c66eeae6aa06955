/* Writing to streams. Unless a file's contents are kept, what is written goes nowhere. Writing may
 * fail, in a program that could tell. */
#include "system.h"

/* Most results are never looked at, so this has no branch. `stream` is null for a descriptor. */
bool __write_fails(FILE *stream)
{
    if (!__allpaths_writing_may_fail())
        return 0;
    int code = __allpaths_reads_errno() ? FAILURE(unsigned char, "writing fails, with errno")
                                        : FAILURE(bool, "writing fails");
    if (__allpaths_reads_errno()) {
        int before = *__errno_location();
        *__errno_location() = code ? code : before;
    }
    if (stream != NULL && __allpaths_reading_may_fail())
        stream->has_error |= code != 0;
    __allpaths_note_failure(code != 0);
    return code != 0;
}

/* The channels that have something to flush. */
static struct channel *unflushed;

static SHORT_LOOPS bool flush_channel(struct channel *channel)
{
    char *pending = channel->pending;
    size_t size = channel->pending_size;
    if (pending == NULL)
        return channel->published == NULL || __write_kept(channel, "", 0) == 0;
    struct channel **link = &unflushed;
    while (*link != channel)
        link = &(*link)->next_pending;
    *link = channel->next_pending;
    channel->pending = NULL, channel->pending_size = 0, channel->next_pending = NULL;
    ssize_t count = __write_kept(channel, pending, size);
    if (count >= 0 && count < size)
        SET_ERRNO(ENOSPC);
    return count == size;
}

/* For a kept file. Tells whether all has arrived. */
bool __flush(FILE *stream)
{
    if (flush_channel(__channel_of(stream)))
        return 1;
    return stream->has_error = 1, 0;
}

SHORT_LOOPS int fflush(FILE *stream)
{
    if (stream == NULL) {
        bool is_whole = 1;
        while (__allpaths_has_channels() && unflushed != NULL)
            is_whole &= flush_channel(unflushed);
        return __write_fails(NULL) || !is_whole ? EOF : 0;
    }
    __use_stream(stream);
    if (!stream->can_write)
        return 0;
    return (KEPT_OUTPUT(stream) ? !__flush(stream) : __write_fails(stream)) ? EOF : 0;
}

/* Makes room for more bytes in the buffer of a kept file. */
static char *extend_pending(FILE *stream, size_t size)
{
    struct channel *channel = __channel_of(stream);
    if (channel->pending == NULL) {
        channel->pending = __new_contents();
        channel->next_pending = unflushed, unflushed = channel;
        channel->offset -= stream->pushed_back != EOF, stream->pushed_back = EOF;
    }
    channel->pending_size += size;
    return channel->pending + channel->pending_size - size;
}

/* Ends a write that `__begin_writing` has allowed, and tells whether it fails. */
static bool end_writing(FILE *stream)
{
    if (!KEPT_OUTPUT(stream))
        return __write_fails(stream);
    bool is_due = stream->is_unbuffered || __channel_of(stream)->pending_size > PAGE_SIZE;
    return is_due && !__flush(stream);
}

static bool is_shown(const FILE *stream)
{
    return stream->is_standard && IS_SHOWN(stream->descriptor);
}

static bool put(const void *start, size_t size, FILE *stream)
{
    __allpaths_check_readable(start, size);
    if (!__begin_writing(stream))
        return 0;
    if (KEPT_OUTPUT(stream))
        memmove(extend_pending(stream, size), start, size);
    else if (is_shown(stream))
        __allpaths_print(start, size);
    return 1;
}

size_t fwrite(const void *start, size_t each, size_t count, FILE *stream)
{
    if (each == 0 || count == 0)
        return 0;
    CHECK_OUTPUT(start, each * count);
    if (!put(start, each * count, stream))
        return 0;
    if (KEPT_OUTPUT(stream))
        return end_writing(stream) ? 0 : count;
    bool may_be_cut = __allpaths_writing_may_fail();
    size_t any = may_be_cut ? FAILURE(size_t, "the number written, if not all") : 0;
    size_t part = any < count ? any : 0;
    bool fails = __write_fails(stream);
    return fails ? part : count;
}

int fputc(int c, FILE *stream)
{
    unsigned char byte = c;
    return put(&byte, 1, stream) ? byte | -end_writing(stream) : EOF;
}

int putc(int c, FILE *stream) { return fputc(c, stream); }
int _IO_putc(int c, FILE *stream) { return fputc(c, stream); }
int putchar(int c) { return fputc(c, stdout); }

static bool put_text(const char *text, FILE *stream)
{
    CHECK_STRING(text);
    return put(text, __allpaths_is_printing() || KEPT_OUTPUT(stream) ? strlen(text) : 0, stream);
}

int fputs(const char *text, FILE *to) { return put_text(text, to) ? 1 | -end_writing(to) : EOF; }
void __uncounted_puts(const char *text) { put_text(text, stdout), putchar('\n'); }

int puts(const char *text)
{
    put_text(text, stdout);
    return putchar('\n') == EOF ? EOF : (int)strlen(text) + 1;
}

/* Gives a new block with the text, or null. */
static char *formatted(int *length, const char *format, va_list arguments)
{
    va_list counted;
    __builtin_va_copy(counted, arguments);
    if ((*length = vsnprintf(NULL, 0, format, counted)) < 0)
        return NULL;
    char *text = __allpaths_lend(*length + 1u, "formatted text");
    return vsnprintf(text, *length + 1u, format, arguments), text;
}

static int to_stream(FILE *to, enum target otherwise, const char *format, va_list arguments)
{
    if (!__begin_writing(to))
        return -1;
    if (!KEPT_OUTPUT(to))
        return __format(is_shown(to) ? PRINT : otherwise, format, arguments) | -__write_fails(to);
    int length;
    char *text = formatted(&length, format, arguments);
    return text != NULL && put(text, length, to) && !end_writing(to) ? length : -1;
}

int vprintf(const char *format, va_list list) { return to_stream(stdout, COUNT, format, list); }
int vfprintf(FILE *to, const char *form, va_list list) { return to_stream(to, COUNT, form, list); }
int printf(const char *form, ...) { FORWARD(form, to_stream(stdout, COUNT, form, arguments)); }

int fprintf(FILE *to, const char *form, ...)
{
    FORWARD(form, to_stream(to, COUNT, form, arguments));
}

int __uncounted_vprintf(const char *format, va_list arguments)
{
    return to_stream(stdout, CHECK, format, arguments);
}

int __uncounted_vfprintf(FILE *to, const char *format, va_list arguments)
{
    return to_stream(to, CHECK, format, arguments);
}

int __uncounted_printf(const char *format, ...)
{
    FORWARD(format, to_stream(stdout, CHECK, format, arguments));
}

int __uncounted_fprintf(FILE *to, const char *format, ...)
{
    FORWARD(format, to_stream(to, CHECK, format, arguments));
}

static int to_descriptor(int number, enum target otherwise, const char *format, va_list arguments)
{
    if (__is_bad(number))
        return -1;
    struct channel *channel = __channel_at(number);
    if (channel == NULL || channel->sink->bytes == NULL) {
        enum target target = __allpaths_is_printing() && IS_SHOWN(number) ? PRINT : otherwise;
        return __format(target, format, arguments) | -__write_fails(NULL);
    }
    int length;
    char *text = formatted(&length, format, arguments);
    return text != NULL && __write_descriptor(number, text, length) == length ? length : -1;
}

int vdprintf(int to, const char *form, va_list list)
{
    return to_descriptor(to, COUNT, form, list);
}

int dprintf(int to, const char *form, ...) { FORWARD(form, vdprintf(to, form, arguments)); }

int __uncounted_dprintf(int to, const char *format, ...)
{
    FORWARD(format, to_descriptor(to, CHECK, format, arguments));
}

/* Nothing reads the system's log. */
void openlog(const char *name, int options, int facility) {}
void closelog(void) {}
int setlogmask(int mask) { return 0xff; }
void vsyslog(int priority, const char *format, va_list list) { __format(CHECK, format, list); }

void syslog(int priority, const char *form, ...)
{
    FORWARD(form, vsyslog(priority, form, arguments));
}
