// expect: violation null-deref
// No operand need follow the options.
#include <unistd.h>

int main(int argc, char **argv)
{
    while (getopt(argc, argv, "a") != -1) {}
    return argv[optind][0]; // here
}
