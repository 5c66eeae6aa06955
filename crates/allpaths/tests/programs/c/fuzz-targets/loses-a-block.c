// expect: violation leak
// Only the input is the fuzzer's to free.
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *copy = malloc(8); // here
    if (size != 2)
        free(copy);
    return 0;
}
