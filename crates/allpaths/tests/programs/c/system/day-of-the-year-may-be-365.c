// expect: violation out-of-bounds
// A leap year has 366 days.
#include <time.h>

int main(void)
{
    static char visits[365];
    time_t now = time(NULL);
    visits[gmtime(&now)->tm_yday]++; // here
}
