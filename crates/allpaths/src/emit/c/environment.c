
/* What the environment answers, and what the models in allpaths-library.c need of a machine. */
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>

static struct run *environment = (struct run[]){
@ENVIRONMENT@};

#define ANY(type) NEXT(environment, type)

static _Bool is_seeded;
void __real_srandom(unsigned);
long __real_random(void);

void __wrap_srandom(unsigned seed)
{
    __real_srandom(seed), is_seeded = @CHECKS_ALL@ && !@IS_SEEDED_BY_CLOCK@;
}

void __wrap_srand(unsigned seed) { __wrap_srandom(seed); }
long __wrap_random(void) { return is_seeded ? __real_random() : ANY(unsigned) & __INT_MAX__; }
int __wrap_rand(void) { return __wrap_random(); }

void *__allpaths_next_input(void *value, size_t size)
{
    return memcpy(value, next(&environment), size);
}

/* A block of this size is mostly untouched pages. */
enum { HUGE = 1 << 26 };

void __allpaths_environment_bytes(char *buffer, size_t size, const char *name)
{
    for (size_t done = 0; done < size;) {
        size_t run = environment->times < size - done ? environment->times : size - done;
        if (run > HUGE && environment->bits[0] == 0)
            environment->times -= run - 1, done += run - 1;
        buffer[done++] = *next(&environment);
    }
}

/* It stays reachable, since the program need not free it. */
static void *keep(void *block)
{
    static void **kept;
    void **link = valloc(2 * sizeof *link);
    link[0] = kept, link[1] = block, kept = link;
    return block;
}

void *__allpaths_lend(size_t size, const char *name)
{
    if (size < HUGE)
        return keep(memset(valloc(size), 0, size));
    size_t most = sizeof size == 8 ? 1ull << 36 : HUGE;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
#ifdef SYS_mmap2
    return (void *)syscall(SYS_mmap2, 0, most, PROT_READ | PROT_WRITE, flags, -1, 0);
#else
    return (void *)syscall(SYS_mmap, 0, most, PROT_READ | PROT_WRITE, flags, -1, 0);
#endif
}

void *__allpaths_lend_like(const void *variable, size_t size) { return __allpaths_lend(size, ""); }

void *__allpaths_map(size_t size)
{
    char *block = size < HUGE ? __allpaths_lend(size, "") : keep(valloc(size));
    if (size == 0)
        ASAN_POISON_MEMORY_REGION(block, 1);
    return block;
}

void __allpaths_take_back(void *block) { free(block); }

void __allpaths_protect(void *start, size_t size, _Bool is_read_only)
{
    syscall(SYS_mprotect, start, size, PROT_READ | (is_read_only ? 0 : PROT_WRITE));
}

char *__allpaths_environment_string(const char *name)
{
    size_t length = ANY(unsigned);
    return next_bytes(&environment, __allpaths_lend(length + 1, name), length);
}

_Bool __allpaths_is_input_string(const char *text)
{
    for (size_t i = 0; i < argument_count; i++)
        if ((size_t)text - ~arguments[i].start < arguments[i].size)
            return 1;
    return 0;
}

/* The sanitizer or Valgrind checks these accesses. Even no bytes need a live block. */
void __allpaths_check_readable(const char *start, size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    const volatile char *bad = __asan_region_is_poisoned((void *)start, size);
    if (size == 0 && __asan_address_is_poisoned(start) && __asan_address_is_poisoned(start - 1))
        bad = start;
    if (bad != NULL || start == NULL)
        *bad;
#endif
}

void __allpaths_check_writable(char *start, size_t size) { __allpaths_check_readable(start, size); }

/* Valgrind looks at the bytes of a call to the system, even of one that fails. */
void __allpaths_check_written(const char *start, size_t size)
{
    int before = errno;
    __allpaths_check_readable(start, size);
    syscall(SYS_write, -1, start, size);
    errno = before;
}

void *__allpaths_allocate_stream(size_t size) { return malloc(size); }
void *__allpaths_allocate_folder(size_t size) { return malloc(size); }
void __allpaths_free_stream(void *stream) { free(stream); }

void __allpaths_check_stream(void *stream)
{
#ifdef __SANITIZE_ADDRESS__
    if (__asan_address_is_poisoned(stream))
        free(stream);
#endif
}

/* A descriptor's life is a block. To show a leak, nothing points to those that are open. */
#define LIFE(pointer) ((void *)((size_t)(pointer) ^ -(size_t)@LEAKS_DESCRIPTOR@))

void *__allpaths_open_descriptor(int number) { return LIFE(valloc(1)); }
void __allpaths_use_descriptor(void *life) { *(volatile char *)LIFE(life); }
void __allpaths_close_descriptor(void *life) { free(LIFE(life)); }
void __allpaths_find_lost_descriptor(void) {}

static int shown_descriptor;

_Bool __allpaths_show(int descriptor)
{
    return shown_descriptor = descriptor, descriptor == 1 || descriptor == 2;
}

void __allpaths_print(const void *start, size_t size)
{
    int before = errno;
    syscall(SYS_write, shown_descriptor, start, size);
    errno = before;
}

/* glibc formats the text. The models' third target prints it. */
int __format(int target, const char *format, va_list arguments)
{
    static char text[1 << 16];
    int length = vsnprintf(text, sizeof text, format, arguments);
    if (target == 2 && length > 0)
        __allpaths_print(text, length < sizeof text ? length : sizeof text - 1);
    return length;
}

void __allpaths_require(_Bool condition, const char *message)
{
    if (!condition)
        say("Invalid argument: ", message), abort();
}

void __allpaths_deadlock(const char *message)
{
    for (;;)
        syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
}

void __allpaths_unsupported(const char *what) { leave("it has left the counterexample"); }
void __allpaths_invalid_format(void) { leave("a format is invalid"); }

/* A native run has no symbols, no summaries and no proof to give up. */
_Bool __allpaths_is_known(unsigned value) { return 1; }
_Bool __allpaths_is_certain(_Bool condition) { return condition; }
_Bool __allpaths_is_printing(void) { return 1; }
_Bool __allpaths_is_probing(void) { return 0; }
_Bool __allpaths_is_surely_string(const char *text) { return 0; }
_Bool __allpaths_is_symbolic(const char *text) { return 0; }
_Bool __allpaths_share_object(const void *one, const void *other) { return one == other; }
_Bool __allpaths_summarises(void) { return 0; }
int __allpaths_next_pointee(va_list *arguments) { return 0; }
void __allpaths_doubt(const char *reason) {}
void __allpaths_note(const char *assumption) {}
void __allpaths_note_failure(_Bool has_failed) {}

static size_t has_handler, has_closed_stream;
static void (*flush_hook)(void);

size_t *__allpaths_has_handler(void) { return &has_handler; }
size_t *__allpaths_has_closed_stream(void) { return &has_closed_stream; }
void *__allpaths_flush_hook(void) { return &flush_hook; }

__attribute__((destructor(101))) static void flush_at_exit(void)
{
    if (flush_hook != NULL)
        flush_hook();
}
