// expect: safe
#include <assert.h>
#include <stdio.h>

static int first_byte(void)
{
    FILE *file = fopen("settings", "r");
    if (file == NULL)
        return EOF;
    int byte = fgetc(file);
    fclose(file);
    return byte;
}

int main(void)
{
    int before = first_byte(), after = first_byte();
    assert(before == EOF || after == EOF || before == after);
}
