// expect: unknown assumption
// flags: --cbmc 
int main(void)
{
    int number;
    __CPROVER_assume(number > 1 && number < 1);
    __CPROVER_assert(0, "never");
}
