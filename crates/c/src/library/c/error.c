/* err.h, error.h and `perror`. The text goes nowhere, but its arguments are checked. */
#include "library.h"

typedef void (*hook)(void);
bool __allpaths_counts_errors(void);

unsigned error_message_count = 0;
int error_one_per_line = 0;
hook error_print_progname = NULL;

static void report(const char *format, va_list arguments)
{
    if (format != NULL)
        __format(CHECK, format, arguments);
}

void perror(const char *text)
{
    if (text != NULL)
        CHECK_STRING(text);
}

void vwarn(const char *format, va_list arguments) { report(format, arguments); }
void vwarnx(const char *format, va_list arguments) { report(format, arguments); }
void verr(int status, const char *format, va_list list) { report(format, list), exit(status); }
void verrx(int status, const char *format, va_list list) { verr(status, format, list); }
void warn(const char *format, ...) { FORWARD(format, report(format, arguments)); }
void warnx(const char *format, ...) { FORWARD(format, report(format, arguments)); }
void err(int status, const char *format, ...) { FORWARD(format, verr(status, format, arguments)); }
void errx(int status, const char *format, ...) { FORWARD(format, verr(status, format, arguments)); }

static void report_and_count(int status, const char *format, va_list arguments)
{
    if (error_print_progname != NULL)
        error_print_progname();
    report(format, arguments);
    if (__allpaths_counts_errors())
        error_message_count++;
    if (status != 0)
        exit(status);
}

void error(int status, int code, const char *format, ...)
{
    FORWARD(format, report_and_count(status, format, arguments));
}

void error_at_line(int status, int code, const char *file, unsigned line, const char *format, ...)
{
    if (error_one_per_line)
        __allpaths_unsupported("`error_one_per_line`");
    CHECK_STRING(file ?: "");
    FORWARD(format, report_and_count(status, format, arguments));
}
