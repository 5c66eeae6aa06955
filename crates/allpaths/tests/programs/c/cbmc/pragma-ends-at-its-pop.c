// expect: violation unsigned-wrap
// flags: --cbmc --check unsigned-wrap
int main(void)
{
    unsigned number, next;
#pragma CPROVER check push
#pragma CPROVER check disable "unsigned-overflow"
    next = number + 1;
#pragma CPROVER check pop
    return number * 2 == next; // here
}
