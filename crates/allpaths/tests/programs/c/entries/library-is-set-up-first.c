// expect: safe
// flags: --entry log_put
// `lines` is null only before log_init, or after log_shutdown.
#include <stdlib.h>
static char *lines;
static unsigned next;
int log_init(void) { lines = malloc(4); return lines ? 0 : -1; }
void log_put(char c) { lines[next] = c; next = (next + 1) % 4; }
void log_shutdown(void) { free(lines); lines = NULL; }
