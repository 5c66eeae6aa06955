// expect: violation invalid-pointer
// A failed `mmap` gives MAP_FAILED.
#include <stddef.h>
#include <sys/mman.h>

int main(void)
{
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != NULL)
        *page = 1; // here
}
