
#include <signal.h>

DEFAULT const char *__lsan_default_options(void) { return "print_suppressions=0:@ROOTS@"; }

/* What the libraries keep for themselves. */
DEFAULT const char *__lsan_default_suppressions(void) { return "leak:libstdc++\nleak:_IO_file_doallocate\n"; }

static void on_abort(int number) { leave("the program aborts"); }

__attribute__((constructor)) static void look_for_leaks_on_abort(void)
{
    sysv_signal(SIGABRT, on_abort);
}

static int (*program_main)(int, char **, char **);

/* A pointer that is left in a frame which has ended would hide its block. */
__attribute__((no_sanitize_address)) static void clear_stack(void)
{
    volatile char frames[1 << 16];
    for (size_t i = 0; i < sizeof frames; i++)
        frames[i] = 0;
}

static int run_main(int count, char **words, char **variables)
{
    int status = program_main(count, words, variables);
    return clear_stack(), status;
}

int __real___libc_start_main(void *, int, char **, void *, void *, void *, void *);

int __wrap___libc_start_main(void *start, int count, char **words, void *initialise, void *finish,
                             void *unload, void *stack_end)
{
    program_main = start;
    return __real___libc_start_main(run_main, count, words, initialise, finish, unload, stack_end);
}
