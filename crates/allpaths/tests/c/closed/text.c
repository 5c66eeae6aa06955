#define _GNU_SOURCE
#include <arpa/inet.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#define SHOW(value) printf("%d: %ld\n", __LINE__, (long)(value))

static void wide(void)
{
    wchar_t text[16], *rest, *end;
    char narrow[8] = "";
    wcsncat(wcsncpy(text, L"a,b", 6), L",,c 12", 5);
    printf("%ls %5.2ls %lc\n", text, text, L'x');
    SHOW(wcsstr(text, L",,") - text), SHOW(wcsrchr(text, L',') - text), SHOW(wcscspn(text, L" c"));
    SHOW(wcscmp(text, L"a,c")), SHOW(wcscasecmp(L"AB", L"ab")), SHOW(wcstol(text + 6, &end, 0)), SHOW(end - text);
    for (wchar_t *token = wcstok(text, L",", &rest); token; token = wcstok(NULL, L",", &rest))
        printf("%ls\n", token);
    SHOW(swprintf(text, 8, L"%d%s%ls", 1, "b", L"c")), printf("%ls\n", text);
    SHOW(swprintf(text, 3, L"%d", 123)), SHOW(snprintf(narrow, 8, "a%ls", L"\u00e9"));
    SHOW(mbstowcs(NULL, "abc", 0)), SHOW(mbstowcs(text, "abc", 2)), SHOW(mbstowcs(text, "a\xe9", 8));
    SHOW(wcstombs(narrow, L"abc", 8)), SHOW(wcstombs(narrow, L"a\u00e9", 8)), SHOW(wcstombs(NULL, L"ab", 0));
    SHOW(mbtowc(text, "\xe9", 1)), SHOW(mbtowc(text, "a", 0)), SHOW(mbtowc(text, "", 0)), SHOW(MB_CUR_MAX);
    SHOW(btowc(200)), SHOW(wctob(200)), SHOW(wcwidth(0xe9));
    for (wint_t c = 0; c < 300; c += 7)
        printf("%d%d%d%d%d %u ", !iswalpha(c), !iswspace(c), !iswpunct(c), !iswprint(c), !iswcntrl(c), towupper(c));
}

static void addresses(void)
{
    const char *texts[] = { "1.2.3.4", "255.0.0.256", "01.2.3.4", "1.2.3", "0x7f.1", "9", "1.2.3.4 x", "1..2", "" };
    for (int i = 0; i < 9; i++) {
        struct in_addr address = { 0 };
        SHOW(inet_pton(AF_INET, texts[i], &address)), SHOW(inet_addr(texts[i])), puts(inet_ntoa(address));
    }
    SHOW(inet_ntop(AF_INET, "abcd", (char[12]){ 0 }, 12) == NULL);
}

static void paths(void)
{
    const char *texts[] = { "", "/", "//", "///", "a", "a/", "/a", "//a", "a//b//", "/a/b", "//a/b", "///a" };
    for (int i = 0; i < 12; i++) {
        char one[8], other[8];
        printf("%s %s\n", dirname(strcpy(one, texts[i])), basename(strcpy(other, texts[i])));
    }
    char message[32];
    errno = ENOENT, printf("%m, %s\n", strerror_r(500, message, sizeof message));
}

int main(void) { wide(), addresses(), paths(); }
