// expect: safe
// flags: --without=generalising,merging
// In the last round, what is left of a number is a deep term with few values. A path for each of
// them would give millions.
#include <allpaths.h>
#include <assert.h>

static unsigned char *encode(unsigned char *to, unsigned number)
{
    do {
        *to++ = number % 128 | (number >= 128) << 7;
        number /= 128;
    } while (number > 0);
    return to;
}

int main(void)
{
    unsigned char packet[16], *end = packet;

    for (int field = 0; field < 4; field++) {
        unsigned number = allpaths_any(unsigned);

        for (int round = 0; round < 4; round++)
            number = (number ^ number >> 7) + 1;
        end = encode(end, number >> 4);
    }
    assert(end[-1] < 128);
}
