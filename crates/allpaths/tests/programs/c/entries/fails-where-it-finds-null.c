// expect: violation division-by-zero
// flags: --entry f
int f(int *first, int *p, int n)
{
    if (!p)
        return *first / n; // here
    return *p;
}
