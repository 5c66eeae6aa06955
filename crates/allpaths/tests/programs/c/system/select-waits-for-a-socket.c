// expect: safe
// Any descriptor fits an `fd_set`.
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void)
{
    char reply[16];
    fd_set set;
    struct timeval limit = { 1, 0 };
    int peer = socket(AF_INET, SOCK_DGRAM, 0);
    if (peer < 0)
        return 1;
    FD_ZERO(&set);
    FD_SET(peer, &set);
    if (select(peer + 1, &set, NULL, NULL, &limit) > 0 && FD_ISSET(peer, &set)) {
        ssize_t count = recv(peer, reply, sizeof reply - 1, 0);
        if (count >= 0)
            reply[count] = '\0';
    }
    close(peer);
}
