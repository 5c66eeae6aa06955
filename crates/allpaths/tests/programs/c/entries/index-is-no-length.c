// expect: unknown `cells` points to too little
// flags: --entry get
int get(const int *cells, unsigned index) { return cells[index]; }
