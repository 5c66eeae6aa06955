// expect: unknown a quantifier whose range is no interval
// flags: --cbmc 
int main(void)
{
    _Bool holds = __CPROVER_forall { int i; i < 3 ==> i >= 0 };
    __CPROVER_assert(holds, "no number is negative");
}
