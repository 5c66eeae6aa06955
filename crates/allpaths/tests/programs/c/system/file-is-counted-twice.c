// expect: safe
// A program that reads a file of any length twice is proved.
#include <stdio.h>

int main(void)
{
    char line[64];
    FILE *file = fopen("a", "r");
    if (file == NULL)
        return 1;
    while (fgetc(file) != EOF) {}
    rewind(file);
    while (fgets(line, sizeof line, file) != NULL)
        fputs(line, stdout);
    fclose(file);
}
