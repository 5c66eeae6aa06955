/* Internet addresses as text. */
#include "library.h"

enum { AF_INET = 2, AF_INET6 = 10 };

/* Four decimal numbers below 256, with no zeros before them. */
static bool parse_dotted(const char *text, unsigned char *address)
{
    unsigned char parts[4];
    for (int i = 0; i < 4; i++) {
        if (!IS_DIGIT(*text))
            return 0;
        unsigned number = *text++ - '0';
        while (IS_DIGIT(*text))
            if (number == 0 || (number = 10 * number + (*text++ - '0')) > 255)
                return 0;
        if (*text++ != (i < 3 ? '.' : '\0'))
            return 0;
        parts[i] = number;
    }
    return memcpy(address, parts, sizeof parts), 1;
}

/* In a summary, text that is an input is any address or none. */
static bool summarises_address(const char *text)
{
    return SUMMARISES(text) && __allpaths_is_surely_string(text);
}

SHORT_LOOPS int inet_pton(int family, const char *text, unsigned char *address)
{
    if (family != AF_INET && family != AF_INET6)
        return SET_ERRNO(EAFNOSUPPORT), -1;
    if (summarises_address(text)) {
        if (UNKNOWN(bool))
            return 0;
        for (int i = 0; i < (family == AF_INET ? 4 : 16); i++)
            address[i] = UNKNOWN(char);
        return 1;
    }
    if (family == AF_INET6)
        __allpaths_unsupported("reading an address of IPv6");
    return parse_dotted(text, address);
}

/* The old form has one to four numbers in any of C's bases. The last fills the rest. */
int inet_aton(const char *text, unsigned char *address)
{
    if (summarises_address(text))
        return inet_pton(AF_INET, text, address ?: (unsigned char[4]){ 0 });
    unsigned whole = 0;
    for (int bits = 32;; bits -= 8) {
        char *end;
        if (!IS_DIGIT(*text))
            return 0;
        u64 number = strtoull(text, &end, 0);
        if (*end != '.') {
            if (number >> bits != 0 || (*end != '\0' && !IS_SPACE(*end)))
                return 0;
            whole = __builtin_bswap32(whole | number);
            return address ? memcpy(address, &whole, sizeof whole), 1 : 1;
        }
        if (bits == 8 || number > 255)
            return 0;
        whole |= number << (bits - 8), text = end + 1;
    }
}

unsigned inet_addr(const char *text)
{
    unsigned address;
    return inet_aton(text, (unsigned char *)&address) ? address : -1;
}

char *inet_ntop(int family, const unsigned char *address, char *buffer, unsigned size)
{
    enum { LONGEST = 15, LONGEST_6 = 45 };
    CHECK_CAPACITY(buffer, size);
    if (family != AF_INET && family != AF_INET6)
        return SET_ERRNO(EAFNOSUPPORT), NULL;
    __allpaths_check_readable(address, family == AF_INET ? 4 : 16);
    if (!__allpaths_is_known(address[0] | address[3]) && __allpaths_summarises()) {
        size_t length = UNKNOWN(size_t), most = family == AF_INET ? LONGEST : LONGEST_6;
        __allpaths_assume((length > 0) & (length <= most));
        if (length >= size)
            return SET_ERRNO(ENOSPC), NULL;
        return __allpaths_unknown_line(buffer, size, length), buffer;
    }
    if (family == AF_INET6)
        __allpaths_unsupported("writing an address of IPv6");
    char text[LONGEST + 1];
    snprintf(text, sizeof text, "%d.%d.%d.%d", address[0], address[1], address[2], address[3]);
    if (strlen(text) >= size)
        return SET_ERRNO(ENOSPC), NULL;
    return strcpy(buffer, text);
}

struct in_addr { unsigned bits; };

SHORT_LOOPS char *inet_ntoa(struct in_addr address)
{
    static char dotted[16];
    if (!__allpaths_is_known(address.bits) && __allpaths_summarises()) {
        for (int i = 0; i < sizeof dotted - 1; i++)
            dotted[i] = UNKNOWN(char);
        return dotted[sizeof dotted - 1] = '\0', dotted;
    }
    return inet_ntop(AF_INET, (unsigned char *)&address, dotted, sizeof dotted);
}
