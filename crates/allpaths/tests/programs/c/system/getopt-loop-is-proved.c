// expect: safe
// A usual tool parses its options, and then reads each file that is named.
#include <err.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int numbers = 0, width = 80, c;
    const char *output = NULL;
    setlocale(LC_ALL, "");
    while ((c = getopt(argc, argv, "nw:o:")) != -1) {
        switch (c) {
        case 'n': numbers = 1; break;
        case 'w': width = atoi(optarg); break;
        case 'o': output = optarg; break;
        default: errx(2, "usage: %s [-n] [-w width] [-o name] file...", argv[0]);
        }
    }
    for (int i = optind; i < argc; i++) {
        FILE *in = fopen(argv[i], "r");
        if (in == NULL)
            err(1, "%s", argv[i]);
        while ((c = getc(in)) != EOF)
            putchar(c);
        fclose(in);
    }
    printf("%d %d %s\n", numbers, width, output ? output : "-");
}
