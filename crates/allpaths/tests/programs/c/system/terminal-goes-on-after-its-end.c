// expect: violation assertion
#include <assert.h>
#include <unistd.h>

int main(void)
{
    char byte;
    if (read(0, &byte, 1) == 0)
        assert(read(0, &byte, 1) <= 0); // here
}
