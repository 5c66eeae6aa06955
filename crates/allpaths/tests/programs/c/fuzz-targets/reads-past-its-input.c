// expect: violation out-of-bounds
// The input is a block of exactly its size, with no terminator.
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= 2 && data[0] == '\\' && data[1] == 'x')
        return data[2]; // here
    return 0;
}
