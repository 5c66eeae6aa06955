/* Descriptors, and the calls that take one.
 *
 * A new descriptor is any number that is not open, since a program may inherit others. One that
 * the program has not opened itself may be open on anything. */
#include "system.h"

/* Those that the program has opened. One that is closed stays until the next is opened. */
struct descriptor *__descriptors = NULL;

static struct descriptor standard[3] = { { .number = 0 }, { .number = 1 }, { .number = 2 } };

/* Where descriptors are not followed: whether a standard one has been closed, and the last one at
 * which `read` has met the end. It gives 0 from then on, as a file or a pipe does. */
static bool has_low_descriptors;
static int ended_descriptor = -1;

struct channel *__standard_channel(int number)
{
    struct descriptor *it = &standard[number];
    if (it->channel == NULL && !it->is_closed) {
        it->channel = __new_channel(__new_file(0), O_RDWR);
        it->channel->users = 1;
        /* Nothing can read back what goes there. */
        it->channel->source->is_device = number != 0;
    }
    return it->channel;
}

/* A function's callers give it no descriptor that it has yet to open. */
static bool is_same_number(int one, int other, bool is_plain)
{
    if (is_plain)
        return __allpaths_is_known(one == other) && one == other;
    return __allpaths_starts_program() ? one == other : __allpaths_is_certain(one == other);
}

/* Numbers that are plainly the same come first, which spares the solver. Then an open descriptor
 * comes before a closed one, whose number it may have. */
SHORT_LOOPS struct descriptor *__find_descriptor(int number)
{
    if (!FOLLOWS_CHANNELS)
        return NULL;
    for (int pass = 0; pass < 4; pass++) {
        for (struct descriptor *it = __descriptors; it != NULL; it = it->next)
            if (it->is_closed == pass % 2 && is_same_number(it->number, number, pass < 2))
                return it;
        for (int i = 0; pass == 1 && __allpaths_starts_program() && i < 3; i++)
            if (number == i)
                return __standard_channel(i), &standard[i];
    }
    return NULL;
}

bool __is_bad(int number) { return number < 0 && (SET_ERRNO(EBADF), 1); }

/* Null for a descriptor that is not followed. A closed one is a violation. */
struct channel *__channel_at(int number)
{
    struct descriptor *it = __find_descriptor(number);
    if (it != NULL && it->is_closed)
        __allpaths_use_descriptor(it->life);
    return it ? it->channel : NULL;
}

static int begin_life(struct descriptor *it, struct channel *channel, int flags)
{
    it->channel = channel ?: __new_channel(__new_file(0), O_RDWR);
    it->channel->source->is_device |= channel == NULL;
    it->channel->users++;
    it->life = __allpaths_open_descriptor(it->number);
    it->is_closed = 0, it->closes_on_exec = (flags & O_CLOEXEC) != 0;
    return it->number;
}

static int any_number(void)
{
    int any = ENVIRONMENT(unsigned short, "the descriptor") % MOST_DESCRIPTORS;
    /* A guess at a function's arguments should not meet one of these by chance. */
    return __allpaths_starts_program() ? any : any ^ 613;
}

static SHORT_LOOPS bool is_taken(int number)
{
    bool is_found = 0;
    for (struct descriptor *it = __descriptors; it != NULL; it = it->next)
        if (!it->is_closed)
            is_found |= it->number == number;
    return is_found;
}

/* A number that cannot be had gives way to the lowest that can. To assume that it differs from the
 * others would leave a constraint behind in each round of a server's loop. */
static SHORT_LOOPS int add_descriptor(struct channel *channel, int flags, int least)
{
    __allpaths_find_lost_descriptor();
    int highest = least;
    for (struct descriptor *it = __descriptors; it != NULL; it = it->next)
        highest += !it->is_closed;
    int lowest = highest, any = any_number();
    for (int number = highest - 1; number >= least; number--) {
        bool is_free = !is_taken(number);
        lowest = is_free ? number : lowest;
    }
    bool is_possible = (any >= least) & !is_taken(any);
    struct descriptor **place = &__descriptors;
    while (*place != NULL && !(*place)->is_closed)
        place = &(*place)->next;
    if (*place == NULL)
        *place = NEW(struct descriptor);
    (*place)->number = is_possible ? any : lowest;
    return begin_life(*place, channel, flags);
}

SHORT_LOOPS int __new_descriptor(struct channel *channel, int flags)
{
    if (!__allpaths_follows_descriptors()) {
        int any = any_number(), least = has_low_descriptors ? 0 : 3;
        return ended_descriptor = -1, any < least ? least : any;
    }
    for (int i = 0; i < 3; i++)
        if (standard[i].is_closed)
            return begin_life(&standard[i], channel, flags);
    return add_descriptor(channel, flags, 3);
}

static void end_life(struct descriptor *it)
{
    it->life = it->life ?: __allpaths_open_descriptor(it->number);
    __allpaths_close_descriptor(it->life);
    struct channel *channel = it->channel;
    if (--channel->users == 0 && channel->source->is_queue) {
        channel->source->has_reader &= !CAN_READ(channel->flags);
        channel->sink->has_writer &= !CAN_WRITE(channel->flags);
    }
    it->is_closed = 1, it->channel = NULL;
}

int __close_descriptor(int number)
{
    struct descriptor *it = __find_descriptor(number);
    if (it == NULL)
        return has_low_descriptors |= number < 3, 1;
    /* Only what was written can be lost at this point. */
    struct channel *channel = it->channel;
    bool may_fail = it->is_closed || (CAN_WRITE(channel->flags) && !channel->sink->is_queue);
    return end_life(it), may_fail;
}

int close(int number)
{
    return __is_bad(number) || (__close_descriptor(number) && __write_fails(NULL)) ? -1 : 0;
}

int dup(int number)
{
    if (__is_bad(number))
        return -1;
    struct channel *channel = __channel_at(number);
    return FAILS("no descriptor is left") ? -1 : __new_descriptor(channel, 0);
}

static int replace_descriptor(int from, int to, int flags)
{
    if (__is_bad(from) || __is_bad(to))
        return -1;
    struct channel *channel = __channel_at(from);
    if (from == to || FAILS("`dup2` fails"))
        return from == to ? to : -1;
    struct descriptor *target = __find_descriptor(to);
    if (target == NULL) {
        if (channel != NULL && channel->source->bytes != NULL)
            __allpaths_unsupported("`dup2` to a descriptor that the program has not opened");
        return to;
    }
    if (channel != NULL)
        channel->users++;
    if (!target->is_closed)
        end_life(target);
    begin_life(target, channel, flags);
    if (channel != NULL)
        channel->users--;
    return to;
}

int dup2(int from, int to) { return replace_descriptor(from, to, 0); }

int dup3(int from, int to, int flags)
{
    return from == to ? SET_ERRNO(EINVAL), -1 : replace_descriptor(from, to, flags);
}

int pipe2(int ends[2], int flags)
{
    if (FAILS("no descriptor is left"))
        return -1;
    struct file *queue = __allpaths_follows_descriptors() ? __new_queue() : NULL;
    ends[0] = __new_descriptor(queue ? __new_channel(queue, flags | O_RDONLY) : NULL, flags);
    ends[1] = __new_descriptor(queue ? __new_channel(queue, flags | O_WRONLY) : NULL, flags);
    return 0;
}

int pipe(int ends[2]) { return pipe2(ends, 0); }

static void refuse_read_ahead(const struct channel *channel)
{
    if (channel != NULL && channel->is_read_ahead)
        __allpaths_unsupported("using the descriptor of a stream that has read ahead");
}

/* Whoever types may go on after the end. That is no way out of a loop, since a file does not. */
static size_t read_after_end(char *buffer, size_t size)
{
    if (size == 0 || !FAILURE(bool, "a terminal has more after its end"))
        return 0;
    *buffer = ENVIRONMENT(char, "the input");
    return 1 + __read_some(buffer + 1, size - 1);
}

static bool may_be_terminal(const struct file *file)
{
    return file == NULL || !file->has_type || file->type == S_IFCHR;
}

static ssize_t read_channel(struct channel *channel, void *buffer, size_t size)
{
    struct file *file = channel->source;
    if (!CAN_READ(channel->flags))
        return SET_ERRNO(EBADF), -1;
    if (file->bytes != NULL) {
        refuse_read_ahead(channel);
        /* Only a regular file gives all that it has at once. */
        bool is_regular = file->is_queue || __file_type(file) == S_IFREG;
        if (!is_regular && size > 1)
            size = 1 + MIN(ENVIRONMENT(size_t, "the most bytes read, less 1"), size - 1);
        return __read_kept(channel, buffer, size);
    }
    if (FAILS("`read` fails"))
        return -1;
    file->is_used = __allpaths_follows_files();
    if (channel->has_ended) {
        __rely_on(file);
        bool is_outside = file->is_device || channel == standard[0].channel;
        size_t count = is_outside && may_be_terminal(file) ? read_after_end(buffer, size) : 0;
        return channel->has_ended = count == 0, count;
    }
    size_t count = __read_some(buffer, size);
    if (!channel->has_messages && (count == 0) & (size > 0))
        channel->has_ended = file->is_seen = 1;
    return count;
}

ssize_t __read_descriptor(int number, void *buffer, size_t size)
{
    if (__is_bad(number))
        return -1;
    struct channel *channel = FOLLOWS_CHANNELS ? __channel_at(number) : NULL;
    if (channel != NULL)
        return read_channel(channel, buffer, size);
    if (FAILS("`read` fails"))
        return -1;
    if (number == ended_descriptor) {
        size_t count = number == 0 ? read_after_end(buffer, size) : 0;
        return ended_descriptor = count == 0 ? number : -1, count;
    }
    size_t count = __read_some(buffer, size);
    if (__allpaths_checks_all() && (count == 0) & (size > 0))
        ended_descriptor = number;
    return count;
}

ssize_t __write_descriptor(int number, const void *start, size_t size)
{
    if (__is_bad(number))
        return -1;
    struct channel *channel = FOLLOWS_CHANNELS ? __channel_at(number) : NULL;
    CHECK_OUTPUT(start, size);
    if (channel != NULL) {
        if (!CAN_WRITE(channel->flags))
            return SET_ERRNO(EBADF), -1;
        if (channel->sink->bytes != NULL)
            return __write_kept(channel, start, size);
        __write_unkept(channel->sink);
    } else if (FOLLOWS_CHANNELS && !__allpaths_is_certain(number <= 2)) {
        __note_change(NULL);
    }
    if (__allpaths_is_printing() && IS_SHOWN(number))
        __allpaths_print(start, size);
    /* A message goes whole or not at all. */
    bool may_be_cut = __allpaths_writing_may_fail() && !(channel != NULL && channel->has_messages);
    size_t any = may_be_cut ? FAILURE(size_t, "the number written, if not all") : 0;
    size_t count = (any > 0) & (any < size) ? any : size;
    return count | -(ssize_t)__write_fails(NULL);
}

ssize_t read(int number, void *into, size_t size) { return __read_descriptor(number, into, size); }

ssize_t write(int number, const void *start, size_t size)
{
    return __write_descriptor(number, start, size);
}

long lseek(int number, long offset, int origin)
{
    if (__is_bad(number))
        return -1;
    struct channel *channel = __channel_at(number);
    refuse_read_ahead(channel);
    return __seek(channel, &(enum seeking){ MAY_SEEK }, offset, origin);
}

static ssize_t transfer_at(int number, void *buffer, size_t size, long offset, bool is_write)
{
    long before = lseek(number, 0, SEEK_CUR);
    if (before < 0 || lseek(number, offset, SEEK_SET) < 0)
        return -1;
    ended_descriptor = -1;
    ssize_t count = is_write ? write(number, buffer, size) : read(number, buffer, size);
    struct channel *channel = __channel_at(number);
    if (channel != NULL)
        channel->offset = channel->source->bytes ? before : 0, channel->has_ended = 0;
    return ended_descriptor = -1, count;
}

ssize_t pread(int number, void *buffer, size_t size, long offset)
{
    return transfer_at(number, buffer, size, offset, 0);
}

ssize_t pwrite(int number, void *start, size_t size, long offset)
{
    return transfer_at(number, start, size, offset, 1);
}

struct iovec { void *start; size_t size; };

static ssize_t transfer_parts(int number, const struct iovec *parts, int count, bool is_write)
{
    ssize_t total = 0;
    for (int i = 0; i < count; i++) {
        struct channel *channel = number < 0 ? NULL : __channel_at(number);
        struct file *queue = channel && channel->source->is_queue ? channel->source : NULL;
        if (!is_write && total > 0 && queue != NULL && queue->size == 0)
            break;
        ssize_t done = (is_write ? write(number, parts[i].start, parts[i].size)
                                 : read(number, parts[i].start, parts[i].size));
        if (done < 0)
            return total > 0 ? total : -1;
        total += done;
        if (done < parts[i].size)
            break;
    }
    return total;
}

ssize_t readv(int number, const struct iovec *parts, int count)
{
    return transfer_parts(number, parts, count, 0);
}

ssize_t writev(int number, const struct iovec *parts, int count)
{
    return transfer_parts(number, parts, count, 1);
}

/* A request that changes nothing that the program can read. */
static int ask_descriptor(int number)
{
    return __is_bad(number) || (__channel_at(number), FAILS("the request fails")) ? -1 : 0;
}

int fsync(int number) { return ask_descriptor(number); }
int fdatasync(int number) { return ask_descriptor(number); }
int fchmod(int number, unsigned mode) { return ask_descriptor(number); }
int fchown(int number, unsigned user, unsigned group) { return ask_descriptor(number); }
int flock(int number, int operation) { return ask_descriptor(number); }
int fchdir(int number) { return __forget_names(), ask_descriptor(number); }
int futimens(int number, const struct timespec *times) { return ask_descriptor(number); }

int posix_fadvise(int number, long offset, long size, int advice)
{
    return __is_bad(number) * EBADF;
}

int ftruncate(int number, long size)
{
    if (ask_descriptor(number) < 0)
        return -1;
    struct channel *channel = __channel_at(number);
    if (size < 0 || (channel != NULL && (!CAN_WRITE(channel->flags) || channel->sink->is_queue)))
        return SET_ERRNO(EINVAL), -1;
    if (size > LARGEST_FILE)
        return SET_ERRNO(EFBIG), -1;
    return channel ? __resize_file(channel->sink, size) : __note_change(NULL), 0;
}

int isatty(int number)
{
    if (__is_bad(number))
        return 0;
    struct channel *channel = __channel_at(number);
    bool may_be = may_be_terminal(channel ? channel->source : NULL);
    return may_be && ENVIRONMENT(bool, "isatty()") ? 1 : (SET_ERRNO(ENOTTY), 0);
}

char *ttyname(int number)
{
    if (!isatty(number) || FAILS("the request fails"))
        return NULL;
    return __allpaths_environment_string("ttyname()");
}

static int control(int number, int command, va_list arguments)
{
    enum { F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_SETLK = 6, F_SETLKW };
    enum { F_DUPFD_CLOEXEC = 1030, CHANGING = O_APPEND | O_NONBLOCK };
    enum { OPENING = O_CREAT | O_EXCL | O_TRUNC | O_CLOEXEC };
    struct descriptor *it = number < 0 ? NULL : __find_descriptor(number);
    /* This is how a program asks whether a descriptor is open. */
    if (number < 0 || (it != NULL && it->is_closed && (command == F_GETFD || command == F_GETFL)))
        return SET_ERRNO(EBADF), -1;
    struct channel *channel = __channel_at(number);
    bool is_own = it != NULL && it->life != NULL;
    if (!is_own && FAILS("the request fails"))
        return -1;
    switch (command) {
    case F_DUPFD: case F_DUPFD_CLOEXEC: {
        int least = va_arg(arguments, int);
        if (!IS_BETWEEN(least, 0, MOST_DESCRIPTORS - 1))
            return SET_ERRNO(EINVAL), -1;
        if (FAILS("no descriptor is left"))
            return -1;
        int flags = command == F_DUPFD ? 0 : O_CLOEXEC;
        if (least == 0 || !__allpaths_follows_descriptors())
            return __new_descriptor(channel, flags);
        return add_descriptor(channel, flags, least < 3 ? 3 : least);
    }
    case F_GETFD:
        return it ? it->closes_on_exec : ENVIRONMENT(bool, "the descriptor closes on `exec`");
    case F_SETFD:
        if (it != NULL)
            it->closes_on_exec = va_arg(arguments, int) & 1;
        return 0;
    case F_GETFL:
        if (is_own && (channel->is_socket || channel->source->is_queue))
            return channel->flags;
        /* The others, such as O_SYNC and O_LARGEFILE, are not followed. */
        int any = ENVIRONMENT(int, "the flags") & __INT_MAX__ & ~OPENING;
        return is_own ? channel->flags | (any & ~(O_ACCMODE | CHANGING)) : any;
    case F_SETFL:
        if (channel != NULL)
            channel->flags = (channel->flags & O_ACCMODE) | (va_arg(arguments, int) & CHANGING);
        return 0;
    case F_SETLK: case F_SETLKW:
        __allpaths_check_readable(va_arg(arguments, void *), 2 * sizeof(long));
        return FAILS("the lock is refused") ? -1 : 0;
    }
    __allpaths_unsupported("this command of `fcntl`");
}

int fcntl(int number, int command, ...) { FORWARD(command, control(number, command, arguments)); }

static int ask_device(int number, unsigned long request, va_list arguments)
{
    enum { TIOCGWINSZ = 0x5413 };
    if (request != TIOCGWINSZ)
        __allpaths_unsupported("an `ioctl` other than TIOCGWINSZ");
    if (ask_descriptor(number) < 0)
        return -1;
    __allpaths_environment_bytes(va_arg(arguments, void *), 4 * sizeof(short), "the window's size");
    return 0;
}

int ioctl(int number, unsigned long request, ...)
{
    FORWARD(request, ask_device(number, request, arguments));
}
