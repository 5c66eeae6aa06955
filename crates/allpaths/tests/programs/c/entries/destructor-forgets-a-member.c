// expect: violation leak
// flags: --entry user_free
#include <stdlib.h>
struct user { char *name; };
struct user *user_new(void) { return calloc(1, sizeof(struct user)); }
void user_name(struct user *u) { if (!u->name) u->name = malloc(8); }
void user_free(struct user *u) { free(u); }
