// expect: safe
// The stream takes the descriptor over.
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static int count_lines(void)
{
    char line[80];
    int file = open("a", O_RDONLY), has_lines = 0;
    if (file < 0)
        return -1;
    FILE *stream = fdopen(file, "r");
    if (stream == NULL)
        return close(file), -1;
    while (fgets(line, sizeof line, stream) != NULL)
        has_lines = 1;
    fclose(stream);
    return has_lines;
}

int main(void) { return count_lines(); }
