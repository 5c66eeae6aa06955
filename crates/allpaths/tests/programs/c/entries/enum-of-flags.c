// expect: violation out-of-bounds
// flags: --entry name
enum mode { READ = 1, WRITE = 2, APPEND = 4 };
const char *name(enum mode m) { static const char *const names[5] = {""}; return names[m]; } // here
