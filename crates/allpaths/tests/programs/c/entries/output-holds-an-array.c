// expect: violation out-of-bounds
// flags: --entry user_parse
// What the struct held before does not matter, so the failure rests on no guess.
#include <string.h>
struct user { const char *rest; char name[8]; };
void user_parse(const char *line, struct user *out)
{
    strcpy(out->name, line); // here
    out->rest = line;
}
