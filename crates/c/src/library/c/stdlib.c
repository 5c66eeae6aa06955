/* The rest of stdlib.h. */
#include "library.h"

typedef int (*comparison)(const void *, const void *);

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }
long long imaxabs(long long x) { return llabs(x); }

typedef struct { int quotient, remainder; } div_t;
typedef struct { long quotient, remainder; } ldiv_t;
typedef struct { long long quotient, remainder; } lldiv_t;

div_t div(int x, int y) { return (div_t){ x / y, x % y }; }
ldiv_t ldiv(long x, long y) { return (ldiv_t){ x / y, x % y }; }
lldiv_t lldiv(long long x, long long y) { return (lldiv_t){ x / y, x % y }; }

void *reallocarray(void *block, size_t count, size_t each)
{
    size_t size;
    if (!__builtin_mul_overflow(count, each, &size))
        return realloc(block, size);
    SET_ERRNO(ENOMEM);
    return NULL;
}

int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *block = aligned_alloc(alignment, size);
    if (block == NULL)
        return ENOMEM;
    *result = block;
    return 0;
}

/* `context` is null unless the comparison takes one. */
static int order(const void *left, const void *right, comparison compare, void **context)
{
    if (context == NULL)
        return compare(left, right);
    return ((int (*)(const void *, const void *, void *))compare)(left, right, *context);
}

/* A merge sort, like glibc's, so that equal elements end in the same order. */
static void sort(char *start, size_t count, size_t size, comparison compare, void **context,
                 char *spare)
{
    if (count < 2)
        return;
    char *middle = start + count / 2 * size, *end = start + count * size;
    sort(start, count / 2, size, compare, context, spare);
    sort(middle, count - count / 2, size, compare, context, spare);
    char *left = start, *right = middle, *merged = spare;
    for (; left != middle; merged += size) {
        if (right == end || order(left, right, compare, context) <= 0)
            memmove(merged, left, size), left += size;
        else
            memmove(merged, right, size), right += size;
    }
    memmove(start, spare, merged - spare);
}

void qsort(void *start, size_t count, size_t size, comparison compare)
{
    sort(start, count, size, compare, NULL, __builtin_alloca(count * size));
}

void qsort_r(void *start, size_t count, size_t size, comparison compare, void *context)
{
    sort(start, count, size, compare, &context, __builtin_alloca(count * size));
}

void *bsearch(const void *key, const char *start, size_t count, size_t size, comparison compare)
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = compare(key, start + middle * size);
        if (order == 0)
            return (void *)(start + middle * size);
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

static void (*handlers[32])(void);
static unsigned handler_count;

static void run_handlers(void)
{
    while (handler_count > 0)
        handlers[--handler_count]();
}

int atexit(void (*handler)(void))
{
    if (handler_count == sizeof handlers / sizeof *handlers)
        __allpaths_unsupported("registering more than 32 functions with `atexit`");
    handlers[handler_count++] = handler;
    *__allpaths_exit_hook() = run_handlers;
    return 0;
}
