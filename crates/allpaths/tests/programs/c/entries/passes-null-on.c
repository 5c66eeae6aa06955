// expect: violation null-deref
// flags: --entry f
static int first(const char *text, int is_quiet)
{
    if (text == 0 && is_quiet)
        return 0;
    return text[0]; // here
}

int f(const char *text, int is_quiet) { return first(text, is_quiet); }
