/* What the conversions of `printf` and `scanf` share. */

/* A length modifier. */
typedef enum { CHAR, SHORT, INT, LONG, LONG_LONG, LONG_DOUBLE } length_t;

static length_t read_length(const char **format)
{
    switch (*(*format)++) {
    case 'h': return **format == 'h' ? ++*format, CHAR : SHORT;
    case 'l': return **format == 'l' ? ++*format, LONG_LONG : LONG;
    case 'z': case 't': return LONG;
    case 'j': case 'q': return LONG_LONG;
    case 'L': return LONG_DOUBLE;
    }
    return --*format, INT;
}

static void store_integer(void *target, length_t length, u64 value)
{
    switch (length) {
    case CHAR: *(char *)target = value; break;
    case SHORT: *(short *)target = value; break;
    case INT: *(int *)target = value; break;
    case LONG: *(long *)target = value; break;
    default: *(long long *)target = value;
    }
}
