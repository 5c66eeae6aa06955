// expect: violation out-of-bounds
// flags: --entry copy
#include <string.h>
void copy(char *to, const char *from, size_t to_size, size_t from_size)
{
    if (to_size > 0) memcpy(to, from, from_size); // here
}
