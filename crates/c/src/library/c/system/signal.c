/* signal.h. A handler could run at any point, which no search follows yet, so a path that installs
 * one is no proof. */
#include "system.h"

#define SIG_DFL ((void *)0)
#define SIG_IGN ((void *)1)
#define SIG_ERR ((void *)-1)

enum { SIGABRT = 6, SIGKILL = 9, SIGSTOP = 19, SIGCANCEL = 32, SIGSETXID, LAST_SIGNAL = 64 };

enum { SA_SIGINFO = 4, SA_RESTORER = 0x4000000, SA_RESTART = 0x10000000 };

static struct action { bool is_set; int flags; void *handler; u64 mask; } actions[LAST_SIGNAL + 1];

void *signal(int number, void *handler)
{
    bool is_reserved = number == SIGKILL || number == SIGSTOP
        || IS_BETWEEN(number, SIGCANCEL, SIGSETXID);
    if (!IS_BETWEEN(number, 1, LAST_SIGNAL) || is_reserved)
        return SET_ERRNO(EINVAL), SIG_ERR;
    void *previous = actions[number].handler;
    if (__allpaths_checks_all()) {
        /* A program inherits which signals are ignored, as under `nohup`. */
        if (!actions[number].is_set)
            previous = (void *)(size_t)ENVIRONMENT(bool, "the signal was ignored at the start");
        if (handler != SIG_DFL && handler != SIG_IGN) {
            __allpaths_doubt("a signal handler is installed, and the runs in which it is called "
                             "are not explored");
            *__allpaths_has_handler() = 1;
        }
    }
    actions[number] = (struct action){ 1, SA_RESTART | SA_RESTORER, handler, 1ull << (number - 1) };
    return previous;
}

/* glibc's has room for more, and uses only the first 64 bits. */
typedef struct { unsigned char bits[128]; } sigset_t;

struct sigaction { void *handler; sigset_t mask; int flags; void *restorer; };

int sigaction(int number, const struct sigaction *action, struct sigaction *before)
{
    struct action old = actions[IS_BETWEEN(number, 1, LAST_SIGNAL) ? number : 0];
    void *previous = signal(number, action ? action->handler : SIG_DFL);
    if (previous == SIG_ERR)
        return -1;
    if (action == NULL) {
        actions[number] = (struct action){ 1, old.flags, previous, old.mask };
    } else {
        actions[number].flags = action->flags | SA_RESTORER;
        memcpy(&actions[number].mask, &action->mask, sizeof old.mask);
    }
    if (before != NULL) {
        *before = (struct sigaction){ previous, .flags = old.flags };
        memcpy(&before->mask, &old.mask, sizeof old.mask);
    }
    return 0;
}

static bool is_signal(int number)
{
    return IS_BETWEEN(number, 1, LAST_SIGNAL) || (SET_ERRNO(EINVAL), 0);
}

#define BYTE_OF(set, number) (set)->bits[(number - 1) / 8]
#define BIT_OF(number) (1 << (number - 1) % 8)

int sigemptyset(sigset_t *set) { return memset(set, 0, sizeof *set), 0; }
int sigfillset(sigset_t *set) { return memset(set, -1, sizeof *set), 0; }
int sigaddset(sigset_t *set, int n) { return is_signal(n) ? BYTE_OF(set, n) |= BIT_OF(n), 0 : -1; }
int sigdelset(sigset_t *set, int n) { return is_signal(n) ? BYTE_OF(set, n) &= ~BIT_OF(n), 0 : -1; }

int sigismember(sigset_t *set, int n)
{
    return is_signal(n) ? !!(BYTE_OF(set, n) & BIT_OF(n)) : -1;
}

int raise(int number)
{
    void *handler = IS_BETWEEN(number, 1, LAST_SIGNAL) ? actions[number].handler : SIG_DFL;
    if (handler == SIG_IGN)
        return 0;
    if (handler != SIG_DFL && actions[number].flags & SA_SIGINFO)
        __allpaths_unsupported("raising a signal whose handler is set with SA_SIGINFO");
    if (handler != SIG_DFL)
        return ((void (*)(int))handler)(number), 0;
    if (number != SIGABRT)
        __allpaths_unsupported("raising a signal other than SIGABRT that has no handler");
    abort();
}
