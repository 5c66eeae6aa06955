// expect: unknown `c` is `COLOUR_COUNT`
// flags: --entry name
enum colour { RED, GREEN, COLOUR_COUNT };
const char *name(enum colour c) { static const char *const names[] = {"r", "g"}; return names[c]; }
