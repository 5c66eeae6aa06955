// expect: safe
// flags: --cbmc 
int main(void)
{
    unsigned char text[3] = { 1, 2, 3 };
#pragma CPROVER check disable "pointer"
    __CPROVER_assert((*(unsigned *)text & 0xffffff) == 0x030201, "three bytes");
}
