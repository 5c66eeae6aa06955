// expect: violation assertion
// flags: --cbmc 
int main(void)
{
    char whole[4] = { 0 }, part[4] = { 0 };
    __CPROVER_havoc_slice(part + 2, 1);
    __CPROVER_assert(part[1] == 0 && part[3] == 0, "the rest stays");
    __CPROVER_havoc_object(whole + 2);
    __CPROVER_assert(whole[0] == 0 || part[2] == 0, "both stay"); // here
}
