/* What the models of streams, descriptors and files share.
 *
 * A *file* is what a name or a pipe stands for. A *channel* is one opening of it, with a position,
 * which POSIX calls an open file description. Streams and descriptors lead to channels.
 *
 * Most programs read each byte once. For them a read is a new input, a write goes nowhere, and a
 * loop of either comes back to its state. A file's contents are *kept* only in a program that
 * could come back to them, and even there not in a summary. */
#include "../library.h"

enum { SEEK_SET, SEEK_CUR, SEEK_END };

enum {
    O_RDONLY, O_WRONLY, O_RDWR, O_ACCMODE,
    O_CREAT = 0100, O_EXCL = 0200, O_TRUNC = 01000, O_APPEND = 02000, O_NONBLOCK = 04000,
    O_CLOEXEC = 02000000, O_TMPFILE = 020000000,
};

enum {
    S_IFIFO = 0010000, S_IFCHR = 0020000, S_IFDIR = 0040000, S_IFBLK = 0060000, S_IFREG = 0100000,
    S_IFLNK = 0120000, S_IFSOCK = 0140000, S_IFMT = 0170000,
};

enum { POLLIN = 1, POLLOUT = 4, POLLERR = 8, POLLHUP = 16, POLLNVAL = 32 };
enum { PAGE_SIZE = 4096, PATH_MAX = 4096 };

/* Linux's default for `ulimit -n`. */
enum { MOST_DESCRIPTORS = 1024 };

/* No device holds a file of 2^62 bytes, so a few can be added to a size. */
#define LARGEST_FILE ((size_t)(-1ull >> 2 & __LONG_MAX__))

enum seeking { MAY_SEEK, SEEKS, IS_PIPE };

struct file {
    /* Null unless the contents are kept. */
    char *bytes;
    size_t size;
    /* A part of `st_mode`, and 0 until something depends on it. */
    unsigned type;
    enum seeking seeking;
    bool has_size, has_type;
    /* A device may answer anything, so its contents are never kept. */
    bool is_device;
    /* Whether it has been read or written while its contents were not kept. */
    bool is_used;
    unsigned char rewinds;
    /* How many mappings show it, and how many of them may change it. */
    unsigned char views, mappings;
    /* Whether the program may know something of it already, and whether a change under another
     * name may have outdated that. */
    bool is_seen, may_be_stale;
    /* A queue is a pipe with both ends in the program. This many of its bytes have been read. */
    bool is_queue, has_reader, has_writer;
    size_t taken;
};

struct channel {
    /* They differ only for a pair of sockets. */
    struct file *source, *sink;
    size_t offset;
    int flags, family;
    /* How many descriptors lead to it. */
    unsigned short users;
    bool is_socket, has_messages, has_ended;
    /* Whether a stream has buffered more than it was asked for. */
    bool is_read_ahead;
    /* What a stream has written to a kept file, and not flushed yet. */
    char *pending;
    size_t pending_size;
    struct channel *next_pending;
    /* For a stream in memory, what takes the place of a write to the system. */
    ssize_t (*write_memory)(struct channel *, const char *, size_t);
    size_t capacity;
    char **published, *last_published;
    size_t *published_size;
};

#define CAN_READ(flags) (((flags) & O_ACCMODE) != O_WRONLY)
#define CAN_WRITE(flags) (((flags) & O_ACCMODE) != O_RDONLY)

struct descriptor {
    struct descriptor *next;
    /* Null once it is closed, and for a standard one until it is needed. */
    struct channel *channel;
    /* It lives as long as the descriptor is open, and tells where that began and ended. */
    void *life;
    int number;
    bool is_closed, closes_on_exec;
};

/* What `scanf` knows of the next character of a stream, which it has looked at. It is read when it
 * is needed. */
enum look { NOT_SEEN, SEEN, NO_DIGIT, NO_SPACE };

typedef struct {
    bool can_read, can_write, is_at_end, has_error;
    /* Whether it has ended because reading fails. */
    bool is_broken;
    bool is_standard, is_unbuffered;
    /* For a stream with no channel. */
    enum seeking seeking;
    enum look ahead;
    int pushed_back;
    /* Negative until the program asks for it. */
    int descriptor;
    /* What `setvbuf` was given. It has to live as long as the stream is open. */
    const char *buffer;
    struct channel *channel;
} FILE;

extern FILE *stdin, *stdout, *stderr;
extern bool __has_buffers;
extern unsigned __mapped_files;
extern struct descriptor *__descriptors;

/* A cleared structure that nobody has to free. An invariant needs its type to name its fields. */
#define NEW(type) \
    ({ static const type pattern; (type *)__allpaths_lend_like(&pattern, sizeof(type)); })

/* Most programs give no stream a buffer, and then `fclose` need not read one that may be closed. */
#define USE_BUFFER(stream) \
    (__has_buffers && (stream)->buffer ? __allpaths_check_readable((stream)->buffer, 0) : (void)0)

#define KEPT_INPUT(stream) (__allpaths_has_channels() && __is_kept(stream, 0))
#define KEPT_OUTPUT(stream) (__allpaths_has_channels() && __is_kept(stream, 1))

/* Whether streams and descriptors lead to channels, apart from streams in memory. */
#define FOLLOWS_CHANNELS (__allpaths_follows_descriptors() || __allpaths_follows_files())

/* A structure whose layout is known only where a `long` has 64 bits. */
#define NEEDS_64_BITS(what) \
    (sizeof(long) == 8 ? (void)0 : __allpaths_unsupported(what " on a target of 32 bits"))

bool __allpaths_follows_descriptors(void), __allpaths_follows_files(void);
bool __allpaths_has_channels(void), __allpaths_is_certain(bool condition);
bool __allpaths_uses_descriptors(void), __allpaths_is_input_string(const char *text);
void *__allpaths_lend_like(const void *variable, size_t size);
void *__allpaths_allocate_stream(size_t size), *__allpaths_allocate_folder(size_t size);
void __allpaths_free_stream(void *stream), __allpaths_check_stream(void *stream);
void *__allpaths_open_descriptor(int number), __allpaths_find_lost_descriptor(void);
void __allpaths_use_descriptor(void *life), __allpaths_close_descriptor(void *life);
void *__allpaths_map(size_t size), __allpaths_protect(void *start, size_t size, bool is_read_only);

void __note_change(struct file *file), __rely_on(const struct file *file);
struct file *__new_file(unsigned type), *__find_file(const char *path, int flags);
struct channel *__new_channel(struct file *file, int flags), *__standard_channel(int number);
struct channel *__open_path(const char *path, int flags), *__channel_at(int number);
struct channel *__channel_of(FILE *stream);
struct descriptor *__find_descriptor(int number);
char *__new_contents(void);
size_t __file_size(struct file *file), __read_some(void *buffer, size_t size);
size_t __position(FILE *stream);
unsigned __file_type(struct file *file);
bool __keeps_files(void), __can_seek(enum seeking *seeking), __is_bad(int number);
void __resize_file(struct file *file, size_t size), __rename_file(const char *from, const char *to);
void __forget_names(void), __keep_contents(struct file *file), __write_unkept(struct file *file);
ssize_t __read_kept(struct channel *channel, void *buffer, size_t size);
ssize_t __write_kept(struct channel *channel, const void *start, size_t size);
long __seek(struct channel *channel, enum seeking *seeking, long offset, int origin);
int __new_descriptor(struct channel *channel, int flags), __close_descriptor(int number);
ssize_t __read_descriptor(int number, void *buffer, size_t size);
ssize_t __write_descriptor(int number, const void *start, size_t size);
struct file *__new_queue(void);
FILE *__new_stream(int flags, struct channel *channel, int descriptor);
int __flags_of_mode(const char *mode);
void __use_stream(FILE *stream);
bool __begin_reading(FILE *stream), __begin_writing(FILE *stream), __write_fails(FILE *stream);
bool __is_kept(FILE *stream, bool is_output), __flush(FILE *stream);
int fgetc(FILE *), ungetc(int, FILE *), fflush(FILE *);
char *getenv(const char *);
