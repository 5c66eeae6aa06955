
#include <signal.h>

DEFAULT const char *__lsan_default_options(void) { return "print_suppressions=0:@ROOTS@"; }

/* What the libraries keep for themselves. */
DEFAULT const char *__lsan_default_suppressions(void) { return "leak:libstdc++\nleak:_IO_file_doallocate\n"; }

static void on_abort(int number) { leave("the program aborts"); }

__attribute__((constructor)) static void look_for_leaks_on_abort(void)
{
    sysv_signal(SIGABRT, on_abort);
}
