// expect: violation division-by-zero
// flags: --cbmc --std gnu90
int ratio(const int *divisor);
int call(int *divisor) { return ratio(divisor); }
int ratio(int *divisor) { return 8 / *divisor; } // here

int main(void)
{
    for (int divisor = 2; divisor >= 0; divisor--)
        call(&divisor);
}
