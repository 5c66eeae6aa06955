// expect: violation out-of-bounds
// `readlink` may leave no room for a terminator.
#include <unistd.h>

int main(void)
{
    char target[16];
    ssize_t length = readlink("a", target, sizeof target);
    if (length >= 0)
        target[length] = '\0'; // here
}
