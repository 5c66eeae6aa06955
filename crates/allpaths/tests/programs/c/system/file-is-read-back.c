// expect: safe
// What was written and flushed is what is read.
#include <assert.h>
#include <stdio.h>

int main(void)
{
    int number = 0;
    FILE *file = tmpfile();
    if (file == NULL)
        return 0;
    fprintf(file, "%d apples", 12);
    if (fseek(file, 0, SEEK_SET) == 0 && fscanf(file, "%d", &number) == 1 && !ferror(file))
        assert(number == 12 && ftell(file) == 2);
    fclose(file);
}
