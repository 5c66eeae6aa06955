// expect: violation division-by-zero
// flags: --entry share
static int parts = 4;

void set_parts(int count) { parts = count; }
static int divisor(void) { return parts; }
int share(unsigned char total) { return total / divisor(); }
