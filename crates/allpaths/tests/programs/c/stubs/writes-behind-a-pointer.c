// expect: violation division-by-zero
// flags: --stub receive
// no native replay: only the bytes at an argument are forced
struct message { char *data; };
void receive(const struct message *message);

int main(void)
{
    char data[2] = { 1, 1 };
    struct message message = { data };
    receive(&message);
    return 8 / data[1]; // here
}
