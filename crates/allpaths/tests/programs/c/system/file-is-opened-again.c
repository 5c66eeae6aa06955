// expect: safe
// A name stands for the same bytes each time.
#include <assert.h>
#include <stdio.h>

static int first_byte(const char *path)
{
    FILE *file = fopen(path, "r");
    int first = file ? fgetc(file) : EOF;
    if (file != NULL)
        fclose(file);
    return first;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 0;
    int one = first_byte(argv[1]), other = first_byte(argv[1]);
    assert(one == other || one == EOF || other == EOF);
}
