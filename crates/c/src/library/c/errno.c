/* `errno`, and the texts of its values. */
#include "library.h"

#define IS_KNOWN(code) (IS_BETWEEN(code, 0, 133) & (code != 41) & (code != 58))

static int number;

int *__errno_location(void) { return &number; }
/* newlib's name for it. */
int *__errno(void) { return &number; }
char *strerror(int code) { return __allpaths_describe_error(code); }

/* GNU's, which uses the buffer only for a number that it does not know. */
char *strerror_r(int code, char *buffer, size_t size)
{
    CHECK_CAPACITY(buffer, size);
    if (IS_KNOWN(code))
        return strerror(code);
    return snprintf(buffer, size, "Unknown error %d", code), buffer;
}

/* POSIX's, which string.h gives this name. */
int __xpg_strerror_r(int code, char *buffer, size_t size)
{
    bool is_cut = snprintf(buffer, size, "%s", strerror(code)) >= size;
    return !IS_KNOWN(code) ? EINVAL : is_cut ? ERANGE : 0;
}
