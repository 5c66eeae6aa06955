// expect: safe
// The fields of a date are in their ranges.
#include <assert.h>
#include <stdio.h>
#include <time.h>

int main(void)
{
    static const char *const months[12] = { "Jan", [1 ... 11] = "later" };
    char stamp[32];
    time_t now = time(NULL);
    struct tm *parts = localtime(&now);
    assert(parts != NULL && strftime(stamp, sizeof stamp, "%F %T", parts) == 19);
    printf("%s %s %s", months[parts->tm_mon], stamp, ctime(&now));
}
