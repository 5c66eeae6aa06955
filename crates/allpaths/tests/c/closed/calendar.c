#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void show(time_t when)
{
    char text[300];
    struct tm *parts = gmtime(&when);
    if (parts == NULL)
        return (void)printf("%ld: none\n", when);
    strftime(text, sizeof text, "%a %A %b %B %c %C %d %D %e %F %g %G %H %I %j %k %l %m %M %p %P %r "
             "%R %S %T %u %U %V %w %W %x %X %y %Y %z %Z %% %-d %_m %0e %Ey", parts);
    printf("%ld: %s, %d, %s", when, text, timegm(parts) == when, asctime(parts));
}

int main(void)
{
    for (time_t when = -70000000000; when < 300000000000; when += 2345678901)
        show(when);
    for (time_t day = 0; day < 12 * 366; day += 365)
        for (int near = -2; near < 4; near++)
            show(946684800 + (day + near) * 86400);
    show(951782400), show(-1), show(67768036191676800), show(-67768040609740801);

    char small[8] = "xxxxxxx";
    struct tm odd = { .tm_sec = -70, .tm_min = 200, .tm_mday = 400, .tm_mon = -14, .tm_year = 100 };
    setenv("TZ", "UTC", 1), tzset();
    time_t when = mktime(&odd);
    printf("%ld %d %d %d %s", when, odd.tm_yday, odd.tm_wday, odd.tm_isdst, ctime(&when));
    printf("%zu %zu\n", strftime(small, 8, "%T", &odd), strftime(small, 8, "%H:%M%%%%", &odd));
}
