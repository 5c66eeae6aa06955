// expect: safe
// The proof covers any number of earlier inputs.
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static unsigned slot;
static uint8_t ring[4];

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ring[slot] = size > 0 && data[0];
    slot = (slot + 1) % 4;
    return 0;
}
