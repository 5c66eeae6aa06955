// expect: safe
// flags: --entry wipe
#include <string.h>
void wipe(void *base, size_t count, size_t size) { memset(base, 0, count * size); }
