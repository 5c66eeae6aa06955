// expect: violation assertion
#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

int main(void)
{
    char name[] = "/tmp/XXXXXX";
    int file = mkstemp(name);
    assert(file < 0 || islower(name[5])); // here
}
