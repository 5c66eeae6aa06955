// expect: safe
// flags: --entry share
static int table[4] = { 1, 2, 3, 4 };
static unsigned calls;

int share(unsigned key)
{
    calls++;
    return 12 / table[key % 4];
}
