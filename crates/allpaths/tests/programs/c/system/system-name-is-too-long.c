// expect: violation out-of-bounds
#include <string.h>
#include <sys/utsname.h>

int main(void)
{
    struct utsname names;
    char host[8];
    uname(&names);
    strcpy(host, names.nodename); // here
}
