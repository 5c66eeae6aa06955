// expect: violation use-after-free
// The stream reads the buffer itself.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    char *text = strdup("abc");
    FILE *stream = text ? fmemopen(text, 3, "r") : NULL;
    free(text);
    if (stream != NULL)
        fgetc(stream), fclose(stream); // here
}
