// expect: violation out-of-bounds
// flags: --entry skip_blanks
const char *skip_blanks(const char *at, const char *end)
{
    while (*at == ' ' && at < end) // here
        at++;
    return at;
}
