// expect: violation assertion
// flags: --cbmc 
int __CPROVER_uninterpreted_f(const void *), __CPROVER_uninterpreted_g(const void *);

int main(void)
{
    int a, b, first = __CPROVER_uninterpreted_f(&a);
    _Bool agrees = first == __CPROVER_uninterpreted_f(&b) || first == __CPROVER_uninterpreted_g(&a);
    __CPROVER_assert(agrees, "another argument or function gives the same"); // here
}
