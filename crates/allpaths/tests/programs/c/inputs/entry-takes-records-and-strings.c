// expect: violation assertion
// flags: --entry check
#include <assert.h>
typedef struct { int low : 3, high : 9; char code[3]; double weight; } parcel;
enum speed { SLOW, FAST };
static void check(parcel by_value, const char *label, enum speed speed, long *count, _Bool is_urgent)
{
    if (by_value.low == -2 && by_value.high == 200 && by_value.code[1] == 'x' && by_value.weight == 1.25)
        assert(label[0] != 'h' || label[1] != 'i' || speed != FAST || *count != -9 || !is_urgent); // here
}
