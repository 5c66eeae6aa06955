// expect: violation assertion
// flags: --stub sense,scale
#include <assert.h>

static double scale(void) { return 1; }
int sense(double gain, const char *name, short *samples);

int main(void)
{
    short samples[4] = { 0 };
    sense(1, "first", samples);
    short first = samples[3];
    if (sense(2, "second", samples + 2) == -7 && first == 300 && scale() == 2.5)
        assert(samples[2] != 9); // here
}
