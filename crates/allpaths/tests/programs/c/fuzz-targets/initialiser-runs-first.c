// expect: safe
// The initialiser runs once, and may keep the command line.
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static char *name;
static int calls;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    name = (*argv)[*argc - 1];
    calls++;
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    assert(calls == 1 && name[0] != 0);
    return 0;
}
