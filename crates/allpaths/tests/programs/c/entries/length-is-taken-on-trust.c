// expect: unknown the caller has not seen to what is asserted
// flags: --entry text_commit
// The caller says how much it has written, and the function checks only a part of that.
#include <assert.h>
struct text { char bytes[4]; unsigned length; };
void text_init(struct text *t) { t->length = 0; }
void text_commit(struct text *t, unsigned char written)
{
    if (written == 0) return;
    assert(t->length + written < 32);
    t->length += written;
    t->bytes[t->length] = 0;
}
