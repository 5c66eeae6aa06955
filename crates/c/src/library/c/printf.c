/* The formats of `printf` (C17 7.21.6.1). `va_arg` checks each argument against the type that the format asks for. */
#include "library.h"
#include "system/conversion.h"

struct sink {
    enum target target;
    char *buffer;
    size_t capacity, length;
    /* Whether it has met a wide character that the locale lacks. */
    bool has_failed;
};

struct conversion {
    bool is_left, is_zero_padded, is_alternative;
    char sign, letter;
    int width, precision;
    length_t length;
};

enum { MOST_DECIMALS = 1100, MOST_WHOLE_DIGITS = 320 };

static size_t room(const struct sink *sink, size_t wanted)
{
    size_t left = sink->length < sink->capacity ? sink->capacity - sink->length : 0;
    return wanted < left ? wanted : left;
}

static void put(struct sink *sink, const char *text, size_t length)
{
    if (sink->target == PRINT)
        __allpaths_print(text, length);
    if (sink->target == BUFFER && room(sink, length) > 0)
        memcpy(sink->buffer + sink->length, text, room(sink, length));
    sink->length += length;
}

static void repeat(struct sink *sink, char c, ssize_t count)
{
    for (; count > 0; count--)
        put(sink, &c, 1);
}

/* The prefix, that many zeros and the text, padded to the width. */
static void put_field(struct sink *sink, const struct conversion *how, const char *prefix, ssize_t zeros,
                      const char *text, size_t length)
{
    size_t prefix_length = strlen(prefix);
    ssize_t padding = how->width - (ssize_t)(prefix_length + zeros + length);
    if (!how->is_left && !how->is_zero_padded)
        repeat(sink, ' ', padding);
    put(sink, prefix, prefix_length);
    repeat(sink, '0', zeros + (!how->is_left && how->is_zero_padded && padding > 0 ? padding : 0));
    put(sink, text, length);
    if (how->is_left)
        repeat(sink, ' ', padding);
}

static void put_integer(struct sink *sink, struct conversion *how, u64 magnitude)
{
    bool is_hex = (how->letter | 32) == 'x';
    unsigned base = is_hex ? 16 : how->letter == 'o' ? 8 : 10, ten = how->letter == 'X' ? 'A' : 'a';
    char digits[22], *end = digits + sizeof digits, *first = end, prefix[4] = { how->sign };
    if (is_hex && how->is_alternative && magnitude != 0)
        memcpy(prefix + (how->sign != '\0'), how->letter == 'X' ? "0X" : "0x", 2);
    for (; magnitude != 0; magnitude /= base) {
        unsigned digit = magnitude % base;
        *--first = digit < 10 ? '0' + digit : ten + digit - 10;
    }
    ssize_t zeros = (how->precision < 0 ? 1 : how->precision) - (end - first);
    if (zeros <= 0)
        zeros = base == 8 && how->is_alternative;
    how->is_zero_padded &= how->precision < 0;
    put_field(sink, how, prefix, zeros, first, end - first);
}

static int format_double(char *digits, const struct conversion *how, long double magnitude)
{
    return __allpaths_format_float(digits, magnitude, how->letter, how->precision, how->is_alternative);
}

/* If the `double`s on both sides of it have the same digits, those are its own. */
static int format_extended(char *digits, const struct conversion *how, long double magnitude)
{
    char others[MOST_WHOLE_DIGITS + MOST_DECIMALS];
    union { double number; u64 bits; } near = { magnitude }, far = near;
    far.bits += (near.number < magnitude) - (near.number > magnitude);
    if ((how->letter | 32) != 'a' && __builtin_isfinite(near.number) && __builtin_isfinite(far.number)) {
        int length = format_double(digits, how, near.number);
        if (format_double(others, how, far.number) == length && memcmp(digits, others, length) == 0)
            return length;
    }
    __allpaths_unsupported("printing more of a `long double` than a `double` holds");
}

static void put_float(struct sink *sink, struct conversion *how, long double number)
{
    char digits[MOST_WHOLE_DIGITS + MOST_DECIMALS], prefix[4] = { __builtin_signbit(number) ? '-' : how->sign };
    bool is_upper = how->letter < 'a';
    if (!__builtin_isfinite(number)) {
        how->is_zero_padded = 0;
        const char *name = number != number ? is_upper ? "NAN" : "nan" : is_upper ? "INF" : "inf";
        return put_field(sink, how, prefix, 0, name, 3);
    }
    if (how->precision > MOST_DECIMALS)
        __allpaths_unsupported("printing a floating value with so many digits");
    if ((how->letter | 32) == 'a')
        memcpy(prefix + strlen(prefix), is_upper ? "0X" : "0x", 2);
    long double magnitude = __builtin_fabsl(number);
    int length = (how->length == LONG_DOUBLE ? format_extended : format_double)(digits, how, magnitude);
    put_field(sink, how, prefix, 0, digits, length);
}

/* A call of `wcsnlen` would have its file parsed for every program that prints. */
static size_t wide_length(const wchar_t *wide, size_t most)
{
    size_t length = 0;
    while (length < most && wide[length] != 0)
        length++;
    return length;
}

static void put_wide(struct sink *sink, struct conversion *how, const wchar_t *wide, size_t length)
{
    if (sink->target == CHECK)
        return;
    char *text = __builtin_alloca(length);
    for (size_t i = 0; i < length; i++)
        text[i] = wide[i], sink->has_failed |= !IS_BETWEEN(wide[i], 0, 127);
    if (!sink->has_failed)
        put_field(sink, how, "", 0, text, length);
}

static SHORT_LOOPS int read_number(const char **format, va_list *arguments)
{
    if (**format == '*')
        return ++*format, va_arg(*arguments, int);
    int number = 0;
    while (IS_DIGIT(**format))
        number = 10 * number + (*(*format)++ - '0');
    return number;
}

/* Reads what follows a `%`, and gives the rest of the format. */
static SHORT_LOOPS const char *read_conversion(const char *format, va_list *arguments, struct conversion *how)
{
    *how = (struct conversion){ .precision = -1 };
    for (;; format++) {
        if (*format == '-')
            how->is_left = 1;
        else if (*format == '0')
            how->is_zero_padded = 1;
        else if (*format == '#')
            how->is_alternative = 1;
        else if (*format == '+' || *format == ' ')
            how->sign = how->sign == '+' ? '+' : *format;
        else if (*format != '\'')
            break;
    }
    if ((how->width = read_number(&format, arguments)) < 0)
        how->is_left = 1, how->width = -how->width;
    if (*format == '.')
        format++, how->precision = read_number(&format, arguments);
    how->length = read_length(&format);
    how->letter = *format;
    return format + 1;
}

static u64 next_integer(va_list *arguments, length_t length, bool is_signed)
{
    if (length > LONG)
        return va_arg(*arguments, u64);
    long value = length == LONG ? va_arg(*arguments, long) : va_arg(*arguments, int);
    if (is_signed)
        return length == CHAR ? (signed char)value : length == SHORT ? (short)value : value;
    return value & (length == CHAR ? 0xff : length == SHORT ? 0xffff : length == INT ? -1u : -1ul);
}

static void convert(struct sink *sink, struct conversion *how, va_list *arguments)
{
    switch (how->letter) {
    case 'd': case 'i': case 'u': case 'o': case 'x': case 'X': {
        bool is_signed = how->letter == 'd' || how->letter == 'i';
        u64 value = next_integer(arguments, how->length, is_signed);
        if (sink->target == CHECK)
            return;
        if (!is_signed)
            how->sign = '\0';
        else if ((long long)value < 0)
            how->sign = '-', value = -value;
        return put_integer(sink, how, value);
    }
    case 'a': case 'A': case 'e': case 'E': case 'f': case 'F': case 'g': case 'G':
        if (how->length == LONG_DOUBLE) {
            long double number = va_arg(*arguments, long double);
            return sink->target == CHECK ? (void)0 : put_float(sink, how, number);
        }
        double number = va_arg(*arguments, double);
        return sink->target == CHECK ? (void)0 : put_float(sink, how, number);
    case 'p': {
        void *pointer = va_arg(*arguments, void *);
        if (sink->target == CHECK)
            return;
        how->letter = 'x', how->is_alternative = 1;
        if (pointer != NULL)
            return put_integer(sink, how, (size_t)pointer);
        how->is_zero_padded = 0;
        return put_field(sink, how, "", 0, "(nil)", 5);
    }
    case 'c': case 's':
        how->is_zero_padded = 0;
        if (how->length == LONG && how->letter == 'c')
            return put_wide(sink, how, &(wchar_t){ va_arg(*arguments, int) }, 1);
        if (how->length == LONG) {
            const wchar_t *wide = va_arg(*arguments, const wchar_t *);
            return put_wide(sink, how, wide, wide_length(wide, how->precision));
        }
        if (how->letter == 'c')
            return put_field(sink, how, "", 0, &(char){ va_arg(*arguments, int) }, 1);
        const char *text = va_arg(*arguments, const char *);
        if (sink->target == CHECK && how->precision < 0)
            return CHECK_STRING(text);
        /* The text may be overwritten by now, so that its own copy would not overlap. This one does. */
        if (sink->target == BUFFER && sink->capacity > 0 && text == sink->buffer)
            memcpy(sink->buffer, text, 1);
        size_t length = how->precision < 0 ? strlen(text) : strnlen(text, how->precision);
        return sink->target == CHECK ? (void)0 : put_field(sink, how, "", 0, text, length);
    case 'n':
        if (sink->target == CHECK)
            __allpaths_unsupported("`%n` on a stream");
        return store_integer(va_arg(*arguments, void *), how->length, sink->length);
    case '%':
        return put(sink, "%", 1);
    case 'm':
        if (sink->target == CHECK)
            return;
        if (!__allpaths_reads_errno())
            __allpaths_unsupported("the text of `%m` in a program that never reads `errno`");
        const char *message = __allpaths_reads_errno() ? strerror(*__errno_location()) : "";
        return put_field(sink, how, "", 0, message, strnlen(message, how->precision));
    case '$': case 'b': case 'B': case 'C': case 'I': case 'S': case 'Z':
        __allpaths_unsupported("an extension of `printf`'s formats");
    default:
        __allpaths_invalid_format();
    }
}

static SHORT_LOOPS int print(struct sink *sink, const char *format, va_list given)
{
    struct conversion how;
    va_list arguments;
    TAKE_ARGUMENTS(arguments, given);
    for (;;) {
        const char *end = format;
        while (*end != '%' && *end != '\0')
            end++;
        if (sink->target != CHECK)
            put(sink, format, end - format);
        if (*end == '\0')
            return sink->length;
        format = read_conversion(end + 1, &arguments, &how);
        convert(sink, &how, &arguments);
        if (sink->has_failed)
            return SET_ERRNO(EILSEQ), -1;
    }
}

int __format(enum target target, const char *format, va_list arguments)
{
    return print(&(struct sink){ target }, format, arguments);
}

static int to_buffer(char *buffer, size_t size, const char *format, va_list arguments)
{
    struct sink sink = { BUFFER, buffer, size > 0 ? size - 1 : 0 };
    int result = print(&sink, format, arguments);
    if (size > 0)
        buffer[sink.length < size ? sink.length : size - 1] = '\0';
    return result;
}

int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
    CHECK_CAPACITY(buffer, size);
    return to_buffer(buffer, size, format, arguments);
}

int vsprintf(char *buffer, const char *format, va_list list) { return to_buffer(buffer, SIZE_MAX, format, list); }

int snprintf(char *buffer, size_t size, const char *format, ...)
{
    FORWARD(format, vsnprintf(buffer, size, format, arguments));
}

int sprintf(char *buffer, const char *format, ...) { FORWARD(format, vsprintf(buffer, format, arguments)); }

int vasprintf(char **result, const char *format, va_list arguments)
{
    va_list counted;
    __builtin_va_copy(counted, arguments);
    int length = vsnprintf(NULL, 0, format, counted);
    char *buffer = length < 0 ? NULL : malloc(length + 1u);
    return buffer ? vsprintf(*result = buffer, format, arguments) : -1;
}

int asprintf(char **result, const char *format, ...) { FORWARD(format, vasprintf(result, format, arguments)); }
