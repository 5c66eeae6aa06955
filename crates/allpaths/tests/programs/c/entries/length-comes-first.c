// expect: safe
// flags: --entry last
#include <stddef.h>
long last(size_t count, const long *values) { return count ? values[count - 1] : 0; }
