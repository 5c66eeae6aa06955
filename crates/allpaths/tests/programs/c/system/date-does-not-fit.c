// expect: violation uninitialized
// `strftime` gives 0, and no string.
#include <stdio.h>
#include <time.h>

int main(void)
{
    char stamp[10];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y-%m-%d", gmtime(&now));
    puts(stamp);
}
