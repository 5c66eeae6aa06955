// expect: violation use-after-free
// The fuzzer frees each input after the call.
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static const uint8_t *last;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int is_repeat = size > 0 && last && last[0] == data[0]; // here
    if (size > 0)
        last = data;
    return is_repeat;
}
