// expect: violation division-by-zero
// flags: --stub receive
// no native replay: only the bytes at an argument are forced
struct slice { int length; char *data; };
void receive(struct slice slice);

int main(void)
{
    char data[2] = { 1, 1 };
    void (*indirect)(struct slice) = receive;
    indirect((struct slice){ 2, data });
    return 8 / data[1]; // here
}
