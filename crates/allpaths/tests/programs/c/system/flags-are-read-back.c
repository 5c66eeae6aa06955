// expect: safe
#define _GNU_SOURCE
#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

int main(void)
{
    struct sigaction action = { .sa_handler = SIG_IGN, .sa_flags = SA_RESTART }, found;
    sigaddset(&action.sa_mask, SIGTERM);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGINT, NULL, &found);
    assert(found.sa_flags & SA_RESTART && sigismember(&found.sa_mask, SIGTERM));

    int file = open("data", O_RDONLY);
    if (dup3(file, 0, O_CLOEXEC) == 0)
        assert(fcntl(0, F_GETFD) == FD_CLOEXEC);
    assert(file < 0 || (fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY);
}
