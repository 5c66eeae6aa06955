// expect: violation assertion
#include <assert.h>
#include <poll.h>

int main(void)
{
    struct pollfd entry = { .fd = 7, .events = POLLIN };
    if (poll(&entry, 1, 0) > 0)
        assert(entry.revents & (POLLIN | POLLERR | POLLHUP)); // here
}
