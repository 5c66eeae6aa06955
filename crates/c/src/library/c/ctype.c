/* ctype.h, wctype.h, locale.h and libintl.h, in the "C" locale. */
#include "library.h"

#define UPPER_CASE(c) IS_BETWEEN(c, 'A', 'Z')
#define LOWER_CASE(c) IS_BETWEEN(c, 'a', 'z')
#define ALPHA(c) IS_BETWEEN((c) | 32, 'a', 'z')
#define ALNUM(c) (ALPHA(c) | IS_DIGIT(c))
#define XDIGIT(c) (IS_DIGIT(c) | IS_BETWEEN((c) | 32, 'a', 'f'))
#define PRINTS(c) IS_BETWEEN(c, ' ', '~')
#define GRAPH(c) IS_BETWEEN(c, '!', '~')
#define BLANK(c) (((c) == ' ') | ((c) == '\t'))
#define CNTRL(c) (IS_BETWEEN(c, 0, 31) | ((c) == 127))
#define PUNCT(c) (GRAPH(c) & !ALNUM(c))

/* The standard allows only EOF and `unsigned char` (C17 7.4p1). glibc also takes a negative `char`. */
#define CHECKED(result) \
    (__allpaths_require(IS_BETWEEN(c, -128, 255), "the argument is neither a character nor EOF"), result)

/* Each gives its bit of glibc's table, and not 1. */
int isalnum(int c) { return CHECKED(ALNUM(c) << 3); }
int isalpha(int c) { return CHECKED(ALPHA(c) << 10); }
int isblank(int c) { return CHECKED(BLANK(c)); }
int iscntrl(int c) { return CHECKED(CNTRL(c) << 1); }
int isdigit(int c) { return CHECKED(IS_DIGIT(c) << 11); }
int isgraph(int c) { return CHECKED(GRAPH(c) << 15); }
int islower(int c) { return CHECKED(LOWER_CASE(c) << 9); }
int isprint(int c) { return CHECKED(PRINTS(c) << 14); }
int ispunct(int c) { return CHECKED(PUNCT(c) << 2); }
int isspace(int c) { return CHECKED(IS_SPACE(c) << 13); }
int isupper(int c) { return CHECKED(UPPER_CASE(c) << 8); }
int isxdigit(int c) { return CHECKED(XDIGIT(c) << 12); }

int isascii(int c) { return IS_BETWEEN(c, 0, 127); }
int toascii(int c) { return c & 127; }
int tolower(int c) { return CHECKED(IS_BETWEEN(c, -128, -2) ? c & 255 : LOWER(c)); }
int toupper(int c) { return CHECKED(IS_BETWEEN(c, -128, -2) ? c & 255 : LOWER_CASE(c) ? c ^ 32 : c); }

int iswalnum(unsigned c) { return ALNUM(c) << 3; }
int iswalpha(unsigned c) { return ALPHA(c) << 10; }
int iswblank(unsigned c) { return BLANK(c); }
int iswcntrl(unsigned c) { return CNTRL(c) << 1; }
int iswdigit(unsigned c) { return IS_DIGIT(c) << 11; }
int iswgraph(unsigned c) { return GRAPH(c) << 15; }
int iswlower(unsigned c) { return LOWER_CASE(c) << 9; }
int iswprint(unsigned c) { return PRINTS(c) << 14; }
int iswpunct(unsigned c) { return PUNCT(c) << 2; }
int iswspace(unsigned c) { return IS_SPACE(c) << 13; }
int iswupper(unsigned c) { return UPPER_CASE(c) << 8; }
int iswxdigit(unsigned c) { return XDIGIT(c) << 12; }
unsigned towlower(unsigned c) { return LOWER(c); }
unsigned towupper(unsigned c) { return LOWER_CASE(c) ? c ^ 32 : c; }

/* Files that were preprocessed elsewhere index glibc's tables, from -128 to 255. */

const unsigned short **__ctype_b_loc(void)
{
    static unsigned short classes[384];
    static const unsigned short *table;

    if (table == NULL) {
        for (int c = 0; c < 128; c++)
            classes[128 + c] = isalnum(c) | isalpha(c) | isblank(c) | iscntrl(c) | isdigit(c) | isgraph(c) | islower(c)
                | isprint(c) | ispunct(c) | isspace(c) | isupper(c) | isxdigit(c);
        table = classes + 128;
    }
    return &table;
}

struct mapping {
    const int *table;
    int values[384];
};

static const int **tabulate(struct mapping *mapping, int (*map)(int))
{
    if (mapping->table == NULL) {
        for (int c = -128; c < 256; c++)
            mapping->values[128 + c] = map(c);
        mapping->table = mapping->values + 128;
    }
    return &mapping->table;
}

static struct mapping to_lower, to_upper;

const int **__ctype_tolower_loc(void) { return tabulate(&to_lower, tolower); }
const int **__ctype_toupper_loc(void) { return tabulate(&to_upper, toupper); }

char *setlocale(int category, const char *name)
{
    if (name != NULL && *name == '\0')
        __allpaths_note("The environment selects the \"C\" locale.");
    else if (name != NULL && strcmp(name, "C") != 0 && strcmp(name, "POSIX") != 0)
        __allpaths_unsupported("a locale other than \"C\"");
    return "C";
}

void *localeconv(void)
{
    static const struct {
        const char *strings[10];
        char numbers[14];
    } conventions = { { ".", [1 ... 9] = "" }, { [0 ... 13] = 127 } };

    return (void *)&conventions;
}

char *gettext(const char *text) { return (char *)text; }
char *dgettext(const char *domain, const char *text) { return (char *)text; }
char *dcgettext(const char *domain, const char *text, int category) { return (char *)text; }
char *ngettext(char *one, char *many, unsigned long count) { return count == 1 ? one : many; }
char *textdomain(char *domain) { return domain ?: "messages"; }
char *bindtextdomain(const char *domain, char *folder) { return folder ?: "/usr/share/locale"; }
