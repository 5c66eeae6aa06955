// expect: violation leak
// A file that cannot be read stays open.
#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        char first;
        int file = open(argv[i], O_RDONLY); // here
        if (file < 0 || read(file, &first, 1) != 1)
            continue;
        close(file);
    }
}
