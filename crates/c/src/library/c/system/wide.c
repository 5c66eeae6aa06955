/* Wide characters on streams. */
#include "system.h"

int fputc(int, FILE *), fputs(const char *, FILE *), vfprintf(FILE *, const char *, va_list);
int __uncounted_vfprintf(FILE *, const char *, va_list);

/* The "C" locale has no character beyond ASCII. */
unsigned fgetwc(FILE *stream)
{
    int c = fgetc(stream);
    if (c < 128)
        return c;
    ungetc(c, stream);
    return SET_ERRNO(EILSEQ), stream->has_error = 1, EOF;
}

unsigned getwc(FILE *stream) { return fgetwc(stream); }
unsigned getwchar(void) { return fgetwc(stdin); }

wchar_t *fgetws(wchar_t *line, int size, FILE *stream)
{
    CHECK_CAPACITY(line, size * (ssize_t)sizeof *line);
    int length = 0;
    for (int c = 0; length < size - 1 && c != '\n' && (c = fgetwc(stream)) != EOF;)
        line[length++] = c;
    if (stream->is_broken || (length == 0 && size != 1))
        return NULL;
    line[length] = '\0';
    return line;
}

/* A stream writes `?` for what the locale lacks. */
static char narrow(wchar_t c) { return IS_BETWEEN(c, 0, 127) ? c : '?'; }

static char *narrowed(const wchar_t *wide)
{
    size_t length = wcslen(wide);
    char *text = __allpaths_lend(length + 1, "a wide string");
    for (size_t i = 0; i < length; i++)
        text[i] = narrow(wide[i]);
    return text;
}

unsigned fputwc(wchar_t c, FILE *stream) { return fputc(narrow(c), stream) == EOF ? EOF : c; }
unsigned putwc(wchar_t c, FILE *stream) { return fputwc(c, stream); }
unsigned putwchar(wchar_t c) { return fputwc(c, stdout); }
int fputws(const wchar_t *text, FILE *stream) { return fputs(narrowed(text), stream); }

int vfwprintf(FILE *to, const wchar_t *format, va_list arguments)
{
    return vfprintf(to, narrowed(format), arguments);
}

int vwprintf(const wchar_t *format, va_list list) { return vfwprintf(stdout, format, list); }
int fwprintf(FILE *to, const wchar_t *form, ...) { FORWARD(form, vfwprintf(to, form, arguments)); }
int wprintf(const wchar_t *format, ...) { FORWARD(format, vfwprintf(stdout, format, arguments)); }

int __uncounted_fwprintf(FILE *to, const wchar_t *format, ...)
{
    FORWARD(format, __uncounted_vfprintf(to, narrowed(format), arguments));
}

int __uncounted_wprintf(const wchar_t *format, ...)
{
    FORWARD(format, __uncounted_vfprintf(stdout, narrowed(format), arguments));
}
