// expect: safe
// But it may stand still.
#include <assert.h>
#include <time.h>

int main(void)
{
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    nanosleep(&(struct timespec){ 0, 1 }, NULL);
    clock_gettime(CLOCK_MONOTONIC, &end);
    assert(end.tv_sec >= start.tv_sec && end.tv_nsec < 1000000000);
}
