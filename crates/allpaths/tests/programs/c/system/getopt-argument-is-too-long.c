// expect: violation out-of-bounds
// An option's argument is copied into a small buffer.
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    char name[8] = "";
    for (int c; (c = getopt(argc, argv, "vn:")) != -1;)
        if (c == 'n')
            strcpy(name, optarg); // here
    return name[0];
}
