// expect: violation leak
// The list from `getaddrinfo` is lost.
#include <stddef.h>
#include <netdb.h>

int main(void)
{
    struct addrinfo *list;
    return getaddrinfo("localhost", "7", NULL, &list); // here
}
