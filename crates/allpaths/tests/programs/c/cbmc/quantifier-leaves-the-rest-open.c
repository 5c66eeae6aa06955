// expect: violation assertion
// flags: --cbmc 
int main(void)
{
    int a[4];
    __CPROVER_assume(__CPROVER_forall { int i; (0 <= i && i < 3) ==> a[i] == 1 });
    __CPROVER_assert(__CPROVER_forall { int i; (0 <= i && i <= 3) ==> a[i] == 1 }, "all"); // here
}
