// expect: violation out-of-bounds
// flags: --cbmc 
int main(void)
{
    struct { char name[2], rest[6]; } record;
    unsigned index;
    __CPROVER_assume(index < 3);
    record.name[index] = 0; // here
}
