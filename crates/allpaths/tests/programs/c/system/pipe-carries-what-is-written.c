// expect: safe
// Both ends are in the program.
#include <assert.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

int main(void)
{
    int ends[2];
    char text[4];
    if (pipe(ends) < 0)
        return 0;
    struct pollfd entry = { ends[0], POLLIN };
    assert(poll(&entry, 1, 0) <= 0 && write(ends[1], "abc", 3) == 3 && poll(&entry, 1, -1) != 0);
    close(ends[1]);
    assert(read(ends[0], text, 4) == 3 && memcmp(text, "abc", 3) == 0 && read(ends[0], text, 4) == 0);
    close(ends[0]);
}
