
/* A size that is larger than its buffer is a violation however little is written. The sanitizer checks this copy. */
static void check_capacity(char *buffer, size_t size) { memmove(buffer, buffer, size); }

int __real_vsnprintf(char *, size_t, const char *, va_list);

int __wrap_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
    if (size > 0)
        check_capacity(buffer, size);
    return __real_vsnprintf(buffer, size, format, arguments);
}

int vswprintf(wchar_t *, size_t, const wchar_t *, va_list);

int __wrap_swprintf(wchar_t *buffer, size_t size, const wchar_t *format, ...)
{
    check_capacity((char *)buffer, size * sizeof *buffer);
    va_list arguments;
    va_start(arguments, format);
    int length = vswprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

int __wrap_snprintf(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = __wrap_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}
