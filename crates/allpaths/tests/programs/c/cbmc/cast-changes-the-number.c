// expect: violation narrowing
// flags: --cbmc --check narrowing
int main(void)
{
    unsigned number;
    return (unsigned char)number; // here
}
