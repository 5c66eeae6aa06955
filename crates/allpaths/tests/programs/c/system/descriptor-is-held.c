// expect: safe
// A descriptor is not lost while a variable or a block has its number.
#include <fcntl.h>
#include <stdlib.h>

struct log { int file; };
static struct log *log;

static int open_input(void) { return open("in", O_RDONLY); }
static void finish(void) { exit(0); }

int main(void)
{
    int input = open_input();
    if ((log = malloc(sizeof *log)) != NULL)
        log->file = open("log", O_WRONLY);
    finish();
}
