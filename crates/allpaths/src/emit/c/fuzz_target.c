/* Written by allpaths: calls the fuzz target with the inputs that lead to @TITLE@.
 * The linker's --wrap starts the program here. */
#include <stdlib.h>
#include <string.h>

char *allpaths_block(size_t);
int LLVMFuzzerTestOneInput(const void *, size_t);
int LLVMFuzzerInitialize(int *, char ***) __attribute__((weak));

int __wrap_main(int argc, char **argv)
{
    char *data;

    if (LLVMFuzzerInitialize)
        LLVMFuzzerInitialize(&argc, &argv);
@STATEMENTS@
    return 0;
}
