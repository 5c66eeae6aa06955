// expect: safe
// What is printed after `dup2` goes to the file.
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include <unistd.h>

int main(void)
{
    char text[4];
    FILE *file = tmpfile();
    if (file == NULL)
        return 0;
    if (dup2(fileno(file), 1) == 1 && printf("%d", 42) == 2 && fflush(stdout) == 0
        && pread(fileno(file), text, sizeof text, 0) == 2)
        assert(memcmp(text, "42", 2) == 0);
    fclose(file);
}
