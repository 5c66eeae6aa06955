// expect: violation assertion
// flags: --entry compare
#include <assert.h>
#include <string.h>

struct key { char kind; int number; };

void compare(const struct key *a, const struct key *b)
{
    if (a->kind == b->kind && a->number == b->number)
        assert(memcmp(a, b, sizeof *a) == 0);
}
