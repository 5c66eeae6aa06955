// expect: violation pointer-overflow
// flags: --cbmc --check pointer-overflow
int main(void)
{
    char buffer[4], *end = buffer + 4;
    return end + 1 > buffer; // here
}
