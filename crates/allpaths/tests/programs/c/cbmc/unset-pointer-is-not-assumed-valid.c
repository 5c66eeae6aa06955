// expect: violation invalid-pointer
// flags: --cbmc 
int main(void)
{
    int *pointer;
    __CPROVER_assume((unsigned long)pointer > 4096);
    __CPROVER_assume(__CPROVER_r_ok(pointer, sizeof *pointer)); // here
}
