// expect: safe
// flags: --all-functions
#include <stdlib.h>
struct box { int *value; };
int box_init(struct box *b) { b->value = calloc(1, sizeof(int)); return b->value ? 0 : -1; }
void box_clear(struct box *b) { *b->value = 0; }
void box_destroy(struct box *b) { free(b->value); }
int box_get(const struct box *b) { return *b->value; }
