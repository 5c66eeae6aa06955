// expect: safe
// The command line is too short for a count of options to overflow.
#include <getopt.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    static const struct option known[] = {
        { "verbose", no_argument, 0, 'v' }, { "colour", optional_argument, 0, 'c' }, { 0 },
    };
    int verbosity = 0;
    size_t width = 0;
    for (int c; (c = getopt_long(argc, argv, "vc::", known, 0)) != -1;) {
        if (c == 'v')
            verbosity++;
        else if (c == 'c' && optarg != NULL)
            width = strlen(optarg);
    }
    argc -= optind, argv += optind;
    if (argc > 0)
        puts(argv[0]);
    return verbosity > 2 && width > 9;
}
