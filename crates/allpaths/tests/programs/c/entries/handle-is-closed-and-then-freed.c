// expect: violation invalid-free
// flags: --entry conn_free
#include <stdlib.h>
struct conn { char *buffer; };
struct conn *conn_new(void) { return calloc(1, sizeof(struct conn)); }
void conn_connect(struct conn *c) { if (!c->buffer) c->buffer = malloc(8); }
void conn_close(struct conn *c) { free(c->buffer); }
void conn_free(struct conn *c)
{
    free(c->buffer); // here
    free(c);
}
