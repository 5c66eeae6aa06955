// expect: safe
// flags: --stub fill,look,count,panic,report
#include <assert.h>
#include <stdio.h>

struct device { char buffer[4]; int count, mode; const char *name; };
void fill(char *buffer), look(const struct device *device), count(int *result);
void report(FILE *stream, const char *format, ...);
_Noreturn void panic(void);

int main(void)
{
    char name[] = "uart";
    struct device device = { .mode = 3, .name = name };
    int unwritten;
    fill(device.buffer + 1);
    fill(NULL);
    look(&device);
    count(&device.count);
    count(&unwritten);
    report(stdout, "%s", device.name);
    if (unwritten == 4)
        panic();
    assert(unwritten != 4 && device.buffer[0] == 0 && device.mode == 3 && name[0] == 'u');
    puts(name);
}
