
/* Whether each allocation fails. The linker's --wrap sends the program's calls here. */
static struct run *allocations = (struct run[]){
@ALLOCATIONS@};

DEFAULT int __lsan_do_recoverable_leak_check(void);

/* A program that leaks for ever would fill the memory before it came to the check at its exit. */
static void look_for_leaks_now_and_then(void)
{
    static unsigned long long count;
    count++;
    _Bool is_due = count >= 1024 && (count & (count - 1)) == 0;
    if (is_due && __lsan_do_recoverable_leak_check != NULL && __lsan_do_recoverable_leak_check())
        _Exit(1);
}

static _Bool fails(void)
{
    look_for_leaks_now_and_then();
    if (allocations->times == 0 || !*next(&allocations))
        return 0;
    errno = ENOMEM;
    return 1;
}

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void *__real_memalign(size_t, size_t);

void *__wrap_malloc(size_t size) { return fails() ? NULL : __real_malloc(size); }
void *__wrap_memalign(size_t alignment, size_t size) { return fails() ? NULL : __real_memalign(alignment, size); }
void *__wrap_aligned_alloc(size_t alignment, size_t size) { return __wrap_memalign(alignment, size); }

void *__wrap_calloc(size_t count, size_t each)
{
    size_t size;
    return !__builtin_mul_overflow(count, each, &size) && fails() ? NULL : __real_calloc(count, each);
}

void *__wrap_realloc(void *block, size_t size)
{
    _Bool only_frees = block != NULL && size == 0;
    return !only_frees && fails() ? NULL : __real_realloc(block, size);
}

void *__wrap_reallocarray(void *block, size_t count, size_t each)
{
    size_t size;
    return __builtin_mul_overflow(count, each, &size) ? (errno = ENOMEM, NULL) : __wrap_realloc(block, size);
}

int __real_posix_memalign(void **, size_t, size_t), __real_vasprintf(char **, const char *, va_list);
wchar_t *__real_wcsdup(const wchar_t *);
char *__real_strdup(const char *), *__real_strndup(const char *, size_t);

int __wrap_posix_memalign(void **result, size_t alignment, size_t size)
{
    return fails() ? ENOMEM : __real_posix_memalign(result, alignment, size);
}

char *__wrap_strdup(const char *text) { return fails() ? NULL : __real_strdup(text); }
wchar_t *__wrap_wcsdup(const wchar_t *text) { return fails() ? NULL : __real_wcsdup(text); }
char *__wrap_strndup(const char *text, size_t most) { return fails() ? NULL : __real_strndup(text, most); }

int __wrap_vasprintf(char **result, const char *format, va_list arguments)
{
    return fails() ? -1 : __real_vasprintf(result, format, arguments);
}

int __wrap_asprintf(char **result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = __wrap_vasprintf(result, format, arguments);
    va_end(arguments);
    return length;
}
