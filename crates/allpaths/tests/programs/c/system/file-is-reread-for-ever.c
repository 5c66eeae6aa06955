// expect: violation hang
// The same byte is read in each round.
#include <stdio.h>

int main(void)
{
    FILE *file = fopen("a", "r");
    if (file == NULL)
        return 1;
    while (fseek(file, 0, SEEK_SET) == 0 && fgetc(file) == 'x') {}
    fclose(file);
}
