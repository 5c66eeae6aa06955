// expect: violation assertion
// The text is still in the buffer of the stream that wrote it.
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    FILE *out = fopen("a", "w"), *in = out ? fopen("a", "r") : NULL;
    if (in != NULL && fputc('x', out) == 'x')
        assert(fgetc(in) == 'x' || ferror(in)); // here
    exit(0);
}
