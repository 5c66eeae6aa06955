// expect: violation out-of-bounds
// The count is in entries, not bytes.
#include <poll.h>

int main(void)
{
    struct pollfd entries[1] = { { 0, POLLIN } };
    return poll(entries, sizeof entries, 0); // here
}
