/* Clocks, sleeping and the time zone. All are inputs. */
#include "system.h"

/* Linux counts time in 63 bits of nanoseconds. */
#define MOST_NANOSECONDS (-1ull >> 1)

enum { BILLION = 1000000000, HOUR = 3600 };
enum { CLOCK_REALTIME, CLOCK_REALTIME_COARSE = 5, CLOCKS = 8 };

static time_t as_seconds(u64 any)
{
    u64 seconds = MIN(any & ((1ull << 34) - 1), MOST_NANOSECONDS / BILLION);
    return __allpaths_is_probing() ? UNKNOWN(time_t) : seconds & -1ull >> (65 - 8 * sizeof(time_t));
}

time_t time(time_t *result)
{
    time_t now = as_seconds(ENVIRONMENT(u64, "time()"));
    if (result != NULL)
        *result = now;
    return now;
}

/* In microseconds, which wrap around after 36 minutes where a `long` has 32 bits. */
long clock(void)
{
    static long last_clock;
    long now = ENVIRONMENT(u64, "clock()") & MOST_NANOSECONDS >> 10;
    if (__allpaths_is_probing())
        return UNKNOWN(long);
    if (sizeof now == sizeof(u64) || !__allpaths_checks_all())
        __allpaths_assume(now >= last_clock);
    return last_clock = now;
}

/* The time of day can be set back. The other clocks cannot. */
int clock_gettime(int id, struct timespec *result)
{
    static struct timespec last_times[CLOCKS];
    if (!IS_BETWEEN(id, 0, CLOCKS - 1))
        __allpaths_unsupported("this clock");
    time_t seconds = as_seconds(ENVIRONMENT(u64, "the clock's seconds"));
    long nanoseconds = MIN(ENVIRONMENT(unsigned, "its nanoseconds"), BILLION - 1);
    if (id != CLOCK_REALTIME && id != CLOCK_REALTIME_COARSE && !__allpaths_is_probing()) {
        struct timespec *last = &last_times[id];
        __allpaths_assume((seconds > last->seconds)
                          | ((seconds == last->seconds) & (nanoseconds >= last->nanoseconds)));
        last->seconds = seconds, last->nanoseconds = nanoseconds;
    }
    result->seconds = seconds, result->nanoseconds = nanoseconds;
    return 0;
}

int timespec_get(struct timespec *now, int base) { return base == 1 && !clock_gettime(0, now); }

int clock_getres(int id, struct timespec *result)
{
    if (result != NULL)
        *result = (struct timespec){ 0, 1 + MIN(ENVIRONMENT(unsigned, "the resolution"), 9999999) };
    return 0;
}

/* A `struct timeval` has the same layout. */
int gettimeofday(struct timespec *result, void *zone)
{
    if (result != NULL) {
        result->seconds = as_seconds(ENVIRONMENT(u64, "the clock's seconds"));
        result->nanoseconds = MIN(ENVIRONMENT(unsigned, "its microseconds"), 999999);
    }
    if (zone != NULL)
        memset(zone, 0, 2 * sizeof(int));
    return 0;
}

/* Only a signal's handler could cut a sleep short, and a program that has one gets no proof. */
unsigned sleep(unsigned seconds) { return 0; }
int usleep(unsigned microseconds) { return 0; }
int sched_yield(void) { return 0; }

int clock_nanosleep(int id, int flags, const struct timespec *length, struct timespec *left)
{
    return (length->seconds < 0) | ((unsigned long)length->nanoseconds >= BILLION) ? EINVAL : 0;
}

int nanosleep(const struct timespec *length, struct timespec *left)
{
    return clock_nanosleep(CLOCK_REALTIME, 0, length, left) ? SET_ERRNO(EINVAL), -1 : 0;
}

struct tm *gmtime_r(const time_t *, struct tm *);
time_t timegm(struct tm *);
char *asctime(const struct tm *), *asctime_r(const struct tm *, char *), *__known_variable(char *);

/* The zone is any number of quarter hours from 12 hours west to 14 east. Summer time adds an hour,
 * and may hold at any time. */
static struct {
    bool is_known, has_last, was_summer;
    int offset;
    time_t last;
    /* For winter and for summer. No zone has a longer name than one such as "+0545". */
    char names[2][6];
} zone;

static bool is_universal(void)
{
    const char *name = __known_variable("TZ");
    return name != NULL
        && (!*name || !strcmp(name, "UTC") || !strcmp(name, "UTC0") || !strcmp(name, "GMT0"));
}

static SHORT_LOOPS void name_zone(char *name)
{
    __allpaths_environment_bytes(name, sizeof *zone.names - 1, "the time zone's name");
    for (int i = 0; i < 3; i++)
        name[i] = IS_BETWEEN(name[i], '+', 'z') ? name[i] : 'Z';
}

static int winter_offset(void)
{
    if (is_universal())
        return 0;
    if (!zone.is_known) {
        __allpaths_note("The time zone is one of today's, and its offset changes only for summer.");
        name_zone(zone.names[0]), name_zone(zone.names[1]);
        int any = ENVIRONMENT(signed char, "the time zone, in quarter hours east");
        zone.offset = (IS_BETWEEN(any + 48, 0, 104) ? any : 0) * (HOUR / 4), zone.is_known = 1;
    }
    return zone.offset;
}

static bool is_summer_at(time_t when)
{
    if (is_universal())
        return 0;
    bool any = ENVIRONMENT(bool, "it is summer time"), was_summer = zone.was_summer;
    zone.was_summer = zone.has_last & (when == zone.last) ? was_summer : any;
    return zone.has_last = 1, zone.last = when, zone.was_summer;
}

void tzset(void) {}

static struct tm *to_local(time_t when, bool is_summer, struct tm *parts)
{
    long offset = winter_offset() + HOUR * is_summer;
    time_t local;
    if (__builtin_add_overflow(when, offset, &local))
        return SET_ERRNO(EOVERFLOW), NULL;
    if (gmtime_r(&local, parts) == NULL)
        return NULL;
    parts->is_summer = is_summer, parts->offset = offset;
    parts->zone = is_universal() ? "UTC" : zone.names[is_summer];
    return parts;
}

struct tm *localtime_r(const time_t *when, struct tm *parts)
{
    return to_local(*when, is_summer_at(*when), parts);
}

struct tm *gmtime(const time_t *when)
{
    static struct tm shared_parts;
    return gmtime_r(when, &shared_parts);
}

/* It shares its result with `gmtime`. */
struct tm *localtime(const time_t *when) { return localtime_r(when, gmtime(&(time_t){ 0 })); }

char *ctime(const time_t *when) { return asctime(localtime(when)); }
char *ctime_r(const time_t *when, char *text) { return asctime_r(localtime(when), text); }

time_t mktime(struct tm *parts)
{
    int told = parts->is_summer;
    struct tm normal = {
        parts->second, parts->minute, parts->hour, parts->day, parts->month, parts->year, -1,
    };
    time_t local = timegm(&normal);
    if (normal.weekday < 0)
        return -1;
    bool is_summer = told > 0;
    if (told < 0)
        is_summer = !is_universal() && ENVIRONMENT(bool, "it is summer time");
    time_t when = (u64)local - winter_offset() - HOUR * is_summer;
    /* A time that is wrongly said to be in summer or winter moves by an hour. */
    if (told >= 0 && is_summer_at(when) != is_summer)
        return to_local(when, !is_summer, parts) ? when : -1;
    zone.has_last = 1, zone.last = when, zone.was_summer = is_summer;
    normal.is_summer = is_summer, normal.offset = local - when;
    normal.zone = is_universal() ? "UTC" : zone.names[is_summer];
    return *parts = normal, when;
}
