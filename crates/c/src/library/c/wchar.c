/* Wide strings, and their conversions in the "C" locale, which has only ASCII. */
#include "library.h"

#define IS_ASCII(c) IS_BETWEEN(c, 0, 127)

/* A count whose bytes would wrap around is larger than any block. */

static size_t bytes_of(size_t count)
{
    return MIN(count, SIZE_MAX / sizeof(wchar_t)) * sizeof(wchar_t);
}

size_t wcsnlen(const wchar_t *text, size_t most)
{
    size_t length = 0;
    while (length < most && text[length])
        length++;
    return length;
}

size_t wcslen(const wchar_t *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int wcsncmp(const wchar_t *left, const wchar_t *right, size_t most)
{
    for (size_t i = 0; i < most; i++)
        if ((left[i] != right[i]) | (left[i] == 0))
            return (left[i] > right[i]) - (left[i] < right[i]);
    return 0;
}

int wcscmp(const wchar_t *left, const wchar_t *right) { return wcsncmp(left, right, SIZE_MAX); }
int wcscoll(const wchar_t *left, const wchar_t *right) { return wcscmp(left, right); }

int wcsncasecmp(const wchar_t *left, const wchar_t *right, size_t most)
{
    for (size_t i = 0; i < most; i++) {
        unsigned a = left[i], b = right[i];
        if ((LOWER(a) != LOWER(b)) | (a == 0))
            return LOWER(a) - LOWER(b);
    }
    return 0;
}

int wcscasecmp(const wchar_t *one, const wchar_t *other) { return wcsncasecmp(one, other, -1); }

int wmemcmp(const wchar_t *left, const wchar_t *right, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (left[i] != right[i])
            return left[i] > right[i] ? 1 : -1;
    return 0;
}

wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t n)
{
    return memcpy(to, from, bytes_of(n));
}

wchar_t *wmemmove(wchar_t *to, wchar_t *from, size_t n) { return memmove(to, from, bytes_of(n)); }
wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t n) { return wmemcpy(to, from, n) + n; }
wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }
wchar_t *wcpcpy(wchar_t *to, const wchar_t *from) { return wcscpy(to, from) + wcslen(from); }
wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return wcscpy(to + wcslen(to), from), to; }

wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t count)
{
    size_t length = wcsnlen(from, count);
    return memset(wmempcpy(to, from, length), 0, bytes_of(count - length)), to;
}

wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t most)
{
    return *wmempcpy(to + wcslen(to), from, wcsnlen(from, most)) = 0, to;
}

wchar_t *wcsdup(const wchar_t *text)
{
    wchar_t *copy = malloc(bytes_of(wcslen(text) + 1));
    return copy ? wcscpy(copy, text) : NULL;
}

wchar_t *wmemset(wchar_t *start, wchar_t c, size_t count)
{
    for (size_t i = 0; i < count; i++)
        start[i] = c;
    return start;
}

wchar_t *wmemchr(wchar_t *start, wchar_t c, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (start[i] == c)
            return start + i;
    return NULL;
}

wchar_t *wcschr(wchar_t *text, wchar_t c)
{
    while ((*text != c) & (*text != 0))
        text++;
    return *text == c ? text : NULL;
}

wchar_t *wcsrchr(wchar_t *text, wchar_t c)
{
    for (size_t i = wcslen(text) + 1; i-- > 0;)
        if (text[i] == c)
            return text + i;
    return NULL;
}

wchar_t *wcsstr(wchar_t *text, const wchar_t *wanted)
{
    for (size_t length = wcslen(wanted); wcsncmp(text, wanted, length) != 0; text++)
        if (*text == 0)
            return NULL;
    return text;
}

static size_t span(const wchar_t *text, const wchar_t *set, bool is_inside)
{
    for (size_t length = 0;; length++) {
        bool is_found = 0;
        for (const wchar_t *member = set; *member; member++)
            is_found |= *member == text[length];
        if ((is_found != is_inside) | (text[length] == 0))
            return length;
    }
}

size_t wcsspn(const wchar_t *text, const wchar_t *set) { return span(text, set, 1); }
size_t wcscspn(const wchar_t *text, const wchar_t *set) { return span(text, set, 0); }

wchar_t *wcspbrk(wchar_t *text, const wchar_t *set)
{
    text += wcscspn(text, set);
    return *text ? text : NULL;
}

wchar_t *wcstok(wchar_t *text, const wchar_t *separators, wchar_t **rest)
{
    wchar_t *token = text ?: *rest;
    if (token == NULL)
        return SET_ERRNO(EINVAL), NULL;
    token += wcsspn(token, separators);
    if (*token == 0)
        return *rest = NULL;
    if ((*rest = wcspbrk(token, separators)) != NULL)
        *(*rest)++ = 0;
    return token;
}

int wcwidth(wchar_t c) { return c == 0 ? 0 : IS_BETWEEN(c, ' ', '~') ? 1 : -1; }
unsigned btowc(int c) { return IS_ASCII(c) ? c : EOF; }
int wctob(unsigned c) { return IS_ASCII(c) ? c : EOF; }
size_t __ctype_get_mb_cur_max(void) { return 1; }
int mbsinit(const void *state) { return 1; }

size_t mbrtowc(wchar_t *result, const char *text, size_t size, void *state)
{
    if (text == NULL)
        return 0;
    if (size == 0)
        return -2;
    if (!IS_ASCII(*text))
        return SET_ERRNO(EILSEQ), -1;
    if (result != NULL)
        *result = *text;
    return *text != '\0';
}

size_t mbrlen(const char *text, size_t size, void *state)
{
    return mbrtowc(NULL, text, size, state);
}

int mbtowc(wchar_t *result, const char *text, size_t size)
{
    int length = mbrtowc(result, text, size ?: text && !*text, NULL);
    return length < 0 ? -1 : length;
}

int mblen(const char *text, size_t size) { return mbtowc(NULL, text, size); }

size_t wcrtomb(char *text, wchar_t c, void *state)
{
    if (text == NULL)
        return 1;
    return IS_ASCII(c) ? *text = c, 1 : (SET_ERRNO(EILSEQ), -1);
}

int wctomb(char *text, wchar_t c) { return text ? wcrtomb(text, c, NULL) : 0; }

size_t mbsrtowcs(wchar_t *wide, const char **text, size_t most, void *state)
{
    const char *from = *text;
    if (wide != NULL)
        CHECK_CAPACITY(wide, bytes_of(most));
    size_t length = 0, step = 1;
    for (; wide == NULL || length < most; length++)
        if ((step = mbrtowc(wide ? wide + length : NULL, from + length, 1, state)) != 1)
            break;
    if (wide != NULL)
        *text = step == 0 ? NULL : from + length;
    return step == SIZE_MAX ? step : length;
}

size_t wcsrtombs(char *text, const wchar_t **wide, size_t most, void *state)
{
    const wchar_t *from = *wide;
    if (text != NULL)
        CHECK_CAPACITY(text, most);
    size_t length = 0;
    bool is_valid = 1, has_ended = 0;
    for (char unused; !text || length < most; length++) {
        is_valid = wcrtomb(text ? text + length : &unused, from[length], state) == 1;
        if (!is_valid || (has_ended = from[length] == 0))
            break;
    }
    if (text != NULL)
        *wide = has_ended ? NULL : from + length;
    return is_valid ? length : -1;
}

size_t mbstowcs(wchar_t *to, const char *from, size_t most)
{
    return mbsrtowcs(to, &from, most, 0);
}

size_t wcstombs(char *to, const wchar_t *from, size_t most)
{
    return wcsrtombs(to, &from, most, 0);
}

/* A number is read from a narrow copy, in which no other character can be a part of it. */
#define READ_NUMBER(call)                                           \
    size_t length = wcslen(wide);                                   \
    char *text = __builtin_alloca(length + 1), *last = text;        \
    for (size_t i = 0; i <= length; i++)                            \
        text[i] = IS_ASCII(wide[i]) ? wide[i] : '?';                \
    __auto_type number = call;                                      \
    if (end != NULL)                                                \
        *end = wide + (last - text);                                \
    return number

long strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);

long wcstol(wchar_t *wide, wchar_t **end, int base) { READ_NUMBER(strtol(text, &last, base)); }
size_t wcstoul(wchar_t *wide, wchar_t **end, int base) { READ_NUMBER(strtoul(text, &last, base)); }

long long wcstoll(wchar_t *wide, wchar_t **end, int base)
{
    READ_NUMBER(strtoll(text, &last, base));
}

u64 wcstoull(wchar_t *wide, wchar_t **end, int base) { READ_NUMBER(strtoull(text, &last, base)); }
double wcstod(wchar_t *wide, wchar_t **end) { READ_NUMBER(strtod(text, &last)); }

/* Text that does not fit gives -1, and no terminator. */
int vswprintf(wchar_t *buffer, size_t size, const wchar_t *format, va_list arguments)
{
    CHECK_CAPACITY(buffer, bytes_of(size));
    size_t format_size = wcslen(format) + 1;
    char *narrow = __builtin_alloca(format_size), *text = __allpaths_lend(size, "formatted text");
    int length = -1;
    if (wcstombs(narrow, format, format_size) != SIZE_MAX)
        length = vsnprintf(text, size, narrow, arguments);
    if (length < 0)
        __allpaths_unsupported("`swprintf` of a character beyond ASCII");
    if (size == 0)
        return -1;
    buffer[0] = 0;
    for (size_t i = 0; i < length && i < size - 1; i++)
        if (mbrtowc(buffer + i, text + i, 1, NULL) == SIZE_MAX)
            return -1;
    return length < size ? buffer[length] = 0, length : -1;
}

int swprintf(wchar_t *buffer, size_t size, const wchar_t *format, ...)
{
    FORWARD(format, vswprintf(buffer, size, format, arguments));
}
