/* The `scanf` family (C17 7.21.6.2).
 *
 * A string is really parsed, and so is a file whose contents are kept. In any other stream, a
 * number is an input as a whole. */
#include "system.h"
#include "conversion.h"

/* What POSIX and glibc allow in the place of a conversion's letter. */
#define EXTENSIONS "m$'ICS"

struct conversion {
    char letter;
    length_t length;
    size_t width;
    /* The members of a `[`, from the `^` if there is one, up to the closing `]`. */
    const char *set, *set_end;
    /* Null if the assignment is suppressed. */
    char *target;
    bool is_summary;
};

#define ANY(how, type, name) ((how)->is_summary ? UNKNOWN(type) : ENVIRONMENT(type, name))

static bool is_text(const struct conversion *how) { return strchr("cs[", how->letter); }
static bool is_float(const struct conversion *how) { return strchr("aefg", how->letter | 32); }

/* `pointee` is twice the size of what the argument points to, plus 1 if that is floating. 0 stands for `void`. */
static bool fits(const struct conversion *how, int pointee)
{
    static const char sizes[] = { 1, sizeof(short), sizeof(int), sizeof(long), sizeof(long long), sizeof(long long) };
    enum { EXTENDED_BYTES = __LDBL_MANT_DIG__ == 64 ? 10 : sizeof(long double) };
    if (pointee == 0)
        return 1;
    if (!is_float(how))
        return pointee == 2 * (is_text(how) ? 1 : sizes[how->length]);
    int size = how->length == INT ? sizeof(float) : how->length == LONG ? sizeof(double) : EXTENDED_BYTES;
    return pointee == 2 * size + 1;
}

static const char *read_conversion(const char *format, va_list *arguments, struct conversion *how)
{
    bool is_suppressed = *format == '*';
    *how = (struct conversion){ 0 };
    for (format += is_suppressed; IS_DIGIT(*format); format++)
        how->width = 10 * how->width + (*format - '0');
    how->length = read_length(&format);
    how->letter = *format++;
    if (how->letter == '\0' || !strchr("diuoxXpaAeEfFgGcs[n" EXTENSIONS, how->letter))
        __allpaths_invalid_format();
    if (strchr(EXTENSIONS, how->letter) || (how->length == LONG && strchr("cs[", how->letter)))
        __allpaths_unsupported("this conversion of `scanf`");
    if (how->letter == '[') {
        how->set = format;
        if ((how->set_end = strchr(format + (*format == '^') + 1, ']')) == NULL)
            __allpaths_invalid_format();
        format = how->set_end + 1;
    }
    if (how->letter == 'p')
        how->length = LONG;
    if (how->width == 0)
        how->width = how->letter == 'c' ? 1 : SIZE_MAX;
    if (is_suppressed)
        return format;
    va_list before;
    __builtin_va_copy(before, *arguments);
    how->target = va_arg(*arguments, char *);
    if (!fits(how, __allpaths_next_pointee(&before)))
        __allpaths_invalid_format();
    __allpaths_check_readable(how->target, 0);
    return format;
}

static int base_of(const struct conversion *how)
{
    return how->letter == 'i' ? 0 : how->letter == 'o' ? 8 : strchr("du", how->letter) ? 10 : 16;
}

static bool accepts(const struct conversion *how, unsigned char c)
{
    if (how->letter != '[')
        return (how->letter == 'c') | !IS_SPACE(c);
    bool is_inverted = *how->set == '^', is_member = 0;
    const unsigned char *first = (const void *)(how->set + is_inverted), *end = (const void *)how->set_end;
    for (const unsigned char *at = first; at < end; at++) {
        if (*at == '-' && at > first && at + 1 < end && at[-1] <= at[1])
            is_member |= (at[-1] <= c) & (c <= at[1]);
        else
            is_member |= *at == c;
    }
    return is_member != is_inverted;
}

static void store_float(const struct conversion *how, double value)
{
    if (how->length == LONG_DOUBLE)
        *(long double *)how->target = value;
    else if (how->length == LONG)
        *(double *)how->target = value;
    else
        *(float *)how->target = value;
}

/* Where glibc's `scanf` stops, if `strtod` stops at `end`. It cannot put back more than one character, so it takes
 * an exponent that has no digits, and fails within `0x` and `infinity`. A failure gives `text`. */
static const char *after_float(const char *text, const char *end, size_t width)
{
    const char *first = text;
    if ((*first == '+') | (*first == '-'))
        first++;
    if ((*first | 32) == 'n')
        return first + 3;
    if ((*first | 32) == 'i')
        return end == first + 3 && (*end | 32) == 'i' ? text : end;
    bool is_hex = *first == '0' && (first[1] | 32) == 'x' && width > (size_t)(first + 2 - text);
    if (is_hex && end == first + 1)
        return first[2] == '.' ? first + 3 : text;
    char letter = is_hex ? 'p' : 'e';
    if ((*end | 32) != letter)
        return end;
    for (; first < end; first++)
        if ((*first | 32) == letter)
            return end;
    return end + 1 + ((end[1] == '+') | (end[1] == '-'));
}

/* Gives how many characters it has taken: none if they do not match. */
static size_t convert_string(const char *text, const struct conversion *how)
{
    size_t length = 0;
    if (is_text(how)) {
        while (length < how->width && text[length] != '\0' && accepts(how, text[length]))
            length++;
        if (length > 0 && how->target != NULL) {
            memcpy(how->target, text, length);
            if (how->letter != 'c')
                how->target[length] = '\0';
        }
        return length;
    }
    if (how->width != SIZE_MAX) {
        length = strnlen(text, how->width);
        text = memcpy(memset(__builtin_alloca(length + 1), 0, length + 1), text, length);
    }
    char *end;
    if (is_float(how)) {
        if (how->length == LONG_DOUBLE && how->target != NULL)
            __allpaths_unsupported("reading a `long double` from a string");
        double value = how->length == INT ? strtof(text, &end) : strtod(text, &end);
        if (end != text)
            end = (char *)after_float(text, end, how->width);
        if (end != text && how->target != NULL)
            store_float(how, value);
    } else if (how->letter == 'p' && strncasecmp(text, "(nil)", 5) == 0) {
        if (how->target != NULL)
            *(void **)how->target = NULL;
        return 5;
    } else {
        int base = base_of(how);
        u64 value = strchr("di", how->letter) ? (u64)strtoll(text, &end, base) : strtoull(text, &end, base);
        if (end != text && how->target != NULL)
            store_integer(how->target, how->length, value);
        bool is_lone_zero = base % 16 == 0 && end == text + 1 + !IS_DIGIT(*text) && end[-1] == '0';
        if (is_lone_zero && (*end | 32) == 'x')
            end++;
    }
    return end - text;
}

static const char *after_spaces(const char *text)
{
    while (IS_SPACE(*text))
        text++;
    return text;
}

static int scan_unknown_text(const char *text, const char *format, va_list *arguments);

int vsscanf(const char *start, const char *format, va_list given)
{
    struct conversion how;
    va_list arguments;
    TAKE_ARGUMENTS(arguments, given);
    CHECK_STRING(start);
    if (SUMMARISES(start))
        return scan_unknown_text(start, format, &arguments);
    const char *text = start;
    int count = 0;
    while (*format != '\0') {
        if (IS_SPACE(*format)) {
            text = after_spaces(text), format++;
            continue;
        }
        if (*format != '%' || format[1] == '%') {
            if (*format == '%')
                text = after_spaces(text), format++;
            if (*text != *format++)
                return *text == '\0' && count == 0 ? EOF : count;
            text++;
            continue;
        }
        format = read_conversion(format + 1, &arguments, &how);
        if (how.letter == 'n') {
            if (how.target != NULL)
                store_integer(how.target, how.length, text - start);
            continue;
        }
        if (how.letter != 'c' && how.letter != '[')
            text = after_spaces(text);
        size_t taken = convert_string(text, &how);
        if (taken == 0)
            return *text == '\0' && count == 0 ? EOF : count;
        text += taken, count += how.target != NULL;
    }
    return count;
}

/* Any value that the field is wide enough to spell. */
static long long any_integer(const struct conversion *how)
{
    long long value = how->length <= INT ? ANY(how, int, "scanf()") : ANY(how, long long, "scanf()");
    if (how->letter == 'n') {
        __allpaths_assume(value >= 0);
    } else if (how->width < 16) {
        long long base = base_of(how) ?: how->width >= 12 ? 16 : 10, limit = 1;
        for (size_t digits = 0; digits < how->width; digits++)
            limit *= base;
        /* A wider one wraps into the negative numbers. */
        if (how->length > LONG || limit <= (how->length == LONG ? __LONG_MAX__ : __INT_MAX__))
            __allpaths_assume((value < limit) & (value > -limit / base));
    }
    return value;
}

static void store_any_number(const struct conversion *how)
{
    if (!is_float(how))
        store_integer(how->target, how->length, any_integer(how));
    else if (how->length == LONG_DOUBLE)
        *(long double *)how->target = ANY(how, long double, "scanf()");
    else
        store_float(how, ANY(how, double, "scanf()"));
}

/* Goes to the next conversion or the end, and tells whether anything but white space has to match on the way. */
static const char *after_literals(const char *format, bool *must_match)
{
    for (*must_match = 0; *format != '\0' && (*format != '%' || format[1] == '%'); format += *format == '%' ? 2 : 1)
        *must_match |= !IS_SPACE(*format);
    return format;
}

/* What it gives up is left to the exact model. */
static void convert_unknown(const char *text, const struct conversion *how)
{
    if (!is_text(how) && how->length != LONG_DOUBLE)
        return store_any_number(how);
    bool is_bounded = how->letter == 'c' ? how->width == 1 : how->width != SIZE_MAX;
    if (!is_text(how) || !is_bounded || __allpaths_share_object(how->target, text))
        __allpaths_unsupported("a summary of this conversion");
    if (how->letter == 'c') {
        *how->target = UNKNOWN(char);
    } else {
        size_t length = UNKNOWN(size_t);
        __allpaths_assume((length > 0) & (length <= how->width));
        __allpaths_unknown_line(how->target, how->width + 1, length);
    }
}

/* The summary of `sscanf`: as on a stream, each conversion fails or gives any value. */
static int scan_unknown_text(const char *text, const char *format, va_list *arguments)
{
    struct conversion how;
    int count = 0;
    if (__allpaths_reads_errno() && UNKNOWN(bool))
        SET_ERRNO(ERANGE);
    for (bool follows_literal; *(format = after_literals(format, &follows_literal)) != '\0';) {
        format = read_conversion(format + 1, arguments, &how), how.is_summary = 1;
        if ((follows_literal || how.letter != 'n') && UNKNOWN(bool))
            break;
        if (how.target == NULL)
            continue;
        convert_unknown(text, &how);
        count += how.letter != 'n';
    }
    return count == 0 && UNKNOWN(bool) ? EOF : count;
}

/* How a directive of the format ends on a stream. */
enum outcome { ENDED = EOF, MISMATCHED, MATCHED };

static void skip_spaces(FILE *stream)
{
    if (KEPT_INPUT(stream)) {
        int c;
        while (c = fgetc(stream), IS_SPACE(c)) {}
        return (void)ungetc(c, stream);
    }
    if (stream->pushed_back != EOF && !IS_SPACE(stream->pushed_back))
        return;
    stream->pushed_back = EOF;
    stream->ahead = NO_SPACE;
}

static enum outcome scan_literal(FILE *stream, unsigned char wanted)
{
    int c = fgetc(stream);
    return c == EOF ? ENDED : c == wanted ? MATCHED : (ungetc(c, stream), MISMATCHED);
}

static enum outcome scan_text(FILE *stream, const struct conversion *how)
{
    size_t length = 0;
    int c = EOF;
    while (length < how->width && (c = fgetc(stream)) != EOF) {
        if (!accepts(how, c)) {
            ungetc(c, stream);
            break;
        }
        if (how->target != NULL)
            how->target[length] = c;
        /* Skipping a text of any length leads back to the same state. */
        length = how->target == NULL && how->width == SIZE_MAX ? 1 : length + 1;
    }
    if (length == 0)
        return c == EOF ? ENDED : MISMATCHED;
    if (how->target != NULL && how->letter != 'c')
        how->target[length] = '\0';
    return MATCHED;
}

static bool is_digit(const struct conversion *how, int c)
{
    int base = is_float(how) ? 10 : base_of(how);
    return IS_BETWEEN(c, '0', base == 8 ? '7' : '9') | ((base == 16) & IS_BETWEEN(c | 32, 'a', 'f'));
}

static bool may_start_number(const struct conversion *how, int c)
{
    bool starts_float = (c == '.') | ((c | 32) == 'i') | ((c | 32) == 'n'), starts_nil = c == '(';
    return is_digit(how, c) | (c == '+') | (c == '-') | (is_float(how) & starts_float)
        | ((how->letter == 'p') & starts_nil);
}

/* Whether a decimal number whose first character is known can have this value. A long one wraps to any `int`. */
static bool may_start_with(const struct conversion *how, long long value, int first)
{
    bool may_wrap = how->letter == 'u' || how->length <= INT || sizeof(long) < sizeof value;
    bool has_its_sign = first == '-' ? value <= 0 : value >= 0;
    if (how->width > 9)
        return may_wrap | has_its_sign;
    if (!IS_DIGIT(first))
        return (how->width > 1) & has_its_sign;
    bool does = 0;
    for (long long digits = 0, unit = 1; digits < how->width; digits++, unit *= 10)
        does |= (value >= (first - '0') * unit) & (value < (first - '0' + 1) * unit);
    return does;
}

/* Whether `c` carries on the first `length` characters of a number. */
static bool continues_number(const struct conversion *how, const char *text, size_t length, int c)
{
    if ((c == '+') | (c == '-'))
        return length == 0 || (is_float(how) && (text[length - 1] | 32) == 'e');
    if (length > 0 && (*text == '+') | (*text == '-'))
        text++, length--;
    bool starts_hex = length == 1 && (*text == '0') & ((c | 32) == 'x');
    if (is_float(how)) {
        if (starts_hex || (length == 0 && ((c | 32) == 'i') | ((c | 32) == 'n')))
            __allpaths_unsupported("scanning a file for a floating value that is not decimal");
        if (IS_DIGIT(c))
            return 1;
        if (strchr(text, 'e') || strchr(text, 'E'))
            return 0;
        return c == '.' ? !strchr(text, '.') : (c | 32) == 'e' && length > (*text == '.');
    }
    int base = base_of(how);
    if (starts_hex)
        return base % 16 == 0;
    if (base == 0)
        base = *text != '0' ? 10 : length > 1 && (text[1] | 32) == 'x' ? 16 : 8;
    bool is_letter = IS_BETWEEN(c | 32, 'a', 'f');
    return IS_BETWEEN(c, '0', base == 8 ? '7' : '9') | ((base == 16) & is_letter);
}

static enum outcome parse_number(FILE *stream, const struct conversion *how)
{
    char text[64] = "";
    size_t length = 0;
    int c = EOF;
    if (how->letter == 'p')
        __allpaths_unsupported("scanning a file for a pointer");
    while (length < how->width && (c = fgetc(stream)) != EOF) {
        if (!continues_number(how, text, length, c)) {
            ungetc(c, stream);
            break;
        }
        if (length + 1 == sizeof text)
            __allpaths_unsupported("scanning a file for a number of more than 63 characters");
        text[length++] = c;
    }
    if (length == 0)
        return c == EOF ? ENDED : MISMATCHED;
    return convert_string(text, how) > 0 ? MATCHED : MISMATCHED;
}

/* A character that cannot start a number stays unread, so the same conversion fails again without a new input. */
static enum outcome scan_number(FILE *stream, const struct conversion *how)
{
    if (KEPT_INPUT(stream))
        return parse_number(stream, how);
    int first = stream->pushed_back;
    if (first == EOF ? stream->is_at_end : !may_start_number(how, first))
        return first == EOF ? ENDED : MISMATCHED;
    if (ENVIRONMENT(bool, "the conversion fails")) {
        if ((first = fgetc(stream)) == EOF)
            return ENDED;
        if (!may_start_number(how, first))
            return ungetc(first, stream), MISMATCHED;
        /* The start of a number is used up, such as a lone sign or the `0x` of a floating one. */
        __allpaths_assume(!is_digit(how, first) | (is_float(how) & (first == '0')));
        stream->ahead = SEEN;
        return MISMATCHED;
    }
    stream->pushed_back = EOF;
    stream->ahead = how->width == SIZE_MAX && strchr("duxX", how->letter) ? NO_DIGIT : SEEN;
    if (__allpaths_reads_errno() && how->width > 4 && ENVIRONMENT(bool, "the number is out of range"))
        SET_ERRNO(ERANGE);
    if (how->target == NULL)
        return MATCHED;
    if (is_float(how))
        return store_any_number(how), MATCHED;
    long long value = any_integer(how);
    if (first != EOF && strchr("du", how->letter))
        __allpaths_assume(may_start_with(how, value, first));
    return store_integer(how->target, how->length, value), MATCHED;
}

static enum outcome scan_field(FILE *stream, const struct conversion *how, size_t start)
{
    if (how->letter == 'n') {
        if (how->target != NULL && KEPT_INPUT(stream))
            store_integer(how->target, how->length, __position(stream) - start);
        else if (how->target != NULL)
            store_any_number(how);
        return MATCHED;
    }
    if (how->letter != 'c' && how->letter != '[')
        skip_spaces(stream);
    return is_text(how) ? scan_text(stream, how) : scan_number(stream, how);
}

int vfscanf(FILE *stream, const char *format, va_list given)
{
    struct conversion how;
    va_list arguments;
    TAKE_ARGUMENTS(arguments, given);
    if (!__begin_reading(stream))
        return EOF;
    int count = 0;
    size_t start = KEPT_INPUT(stream) ? __position(stream) : 0;
    enum outcome outcome = MATCHED;
    while (*format != '\0' && outcome == MATCHED) {
        if (IS_SPACE(*format)) {
            skip_spaces(stream), format++;
        } else if (*format != '%' || format[1] == '%') {
            if (*format == '%')
                skip_spaces(stream), format++;
            outcome = scan_literal(stream, *format++);
        } else {
            format = read_conversion(format + 1, &arguments, &how);
            outcome = scan_field(stream, &how, start);
            count += outcome == MATCHED && how.target != NULL && how.letter != 'n';
        }
    }
    return outcome == ENDED && count == 0 ? EOF : count;
}

int vscanf(const char *format, va_list arguments) { return vfscanf(stdin, format, arguments); }
int scanf(const char *format, ...) { FORWARD(format, vscanf(format, arguments)); }
int fscanf(FILE *stream, const char *format, ...) { FORWARD(format, vfscanf(stream, format, arguments)); }
int sscanf(const char *text, const char *format, ...) { FORWARD(format, vsscanf(text, format, arguments)); }
