// expect: violation out-of-bounds
// flags: --entry text_add
// The caller goes on with the pointer that each call returns. The second call has no room.
#include <stdlib.h>
typedef struct { size_t length; char bytes[]; } text;
text *text_new(void) { text *t = malloc(sizeof *t); if (t) t->length = 0; return t; }
text *text_add(text *t, char c)
{
    text *grown = realloc(t, sizeof *t + 1);
    if (!grown) return NULL;
    grown->bytes[grown->length++] = c; // here
    return grown;
}
