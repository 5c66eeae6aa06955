// expect: safe
// flags: --entry skip_one
void skip_one(const char *text, const char **end) { *end = text[0] ? text + 1 : text; }
