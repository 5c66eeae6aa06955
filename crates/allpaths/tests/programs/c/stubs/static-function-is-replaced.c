// expect: violation division-by-zero
// flags: --stub divisor=fake
static int divisor(void) { return 1; }
static int fake(void) { return 0; }

int main(void)
{
    int (*get)(void) = divisor;
    return 8 / (get() + divisor()); // here
}
