// expect: violation null-deref
// The option takes no argument, so there is none.
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int c; (c = getopt(argc, argv, "a:n")) != -1;)
        if (c == 'n')
            return *optarg; // here
}
