// expect: violation assertion
#include <allpaths.h>
#include <assert.h>

int main(void)
{
    unsigned char table[300];
    for (int index = 0; index < 300; index++)
        table[index] = index >= 'A' && index <= 'Z' ? index + 32 : index + 1;
    table[290] = 0;
    unsigned index = allpaths_any(unsigned) % 300;
    assert(index < 'A' || index > 'Z' || table[index] == index + 32);
    assert(index <= 'Z' || index == 290 || table[index] == (unsigned char)(index + 1));
    assert(table[index] != 0 || index == 255); // here
}
