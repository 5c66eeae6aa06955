// expect: violation out-of-bounds
#include <stdio.h>

int main(void)
{
    char text[3] = "1 c";
    int number;

    sscanf(text, "%d", &number); // here
}
