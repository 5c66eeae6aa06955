// expect: unknown a callback
// flags: --entry pick
int pick(int (*choose)(void)) { static const int table[2] = {1, 2}; return table[choose()]; }
