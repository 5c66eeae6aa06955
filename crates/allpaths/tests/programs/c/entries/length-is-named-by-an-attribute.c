// expect: violation out-of-bounds
// flags: --entry peek
__attribute__((access(read_only, 1, 3))) int peek(const int *cells, unsigned a, unsigned b);
int peek(const int *cells, unsigned a, unsigned b) { return a <= b ? cells[a] : 0; } // here
