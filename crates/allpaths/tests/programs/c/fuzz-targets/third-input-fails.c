// expect: violation assertion
// A fuzzer runs all inputs in one process, so each sees what the earlier ones have left.
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static int step;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 1 && data[0] == 'a' + step)
        step++;
    assert(step < 3); // here
    return 0;
}
