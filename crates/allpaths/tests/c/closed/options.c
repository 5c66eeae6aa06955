// Every list of up to three of these words, through each form of `getopt`.
#include <getopt.h>
#include <stdio.h>

static char *const WORDS[] = {
    "x", "-", "--", "-a", "-ab", "-bv", "-c", "-cv", "-z", "-:", "--all", "--al", "--also=v",
    "--all=v", "--col", "--colour=", "--no", "-also", "--flag",
};
enum { COUNT = sizeof WORDS / sizeof *WORDS };

static int flag;
static const struct option OPTIONS[] = {
    { "all", no_argument, 0, 'a' }, { "also", required_argument, 0, 300 },
    { "colour", optional_argument, 0, 'c' }, { "flag", no_argument, &flag, 7 }, { 0 },
};

static unsigned digest;
static void add(int number) { digest = 31 * digest + number; }

static void add_text(const char *text)
{
    for (add(text != NULL); text && *text; text++)
        add(*text);
}

static void parse(int form, const char *letters, int count, char **words)
{
    optind = 0;
    for (int c = 0, index = -1; c != -1;) {
        c = form == 0 ? getopt(count, words, letters)
                      : (form == 1 ? getopt_long : getopt_long_only)(count, words, letters, OPTIONS, &index);
        add(c), add(optind), add(optopt), add(index), add(flag), add_text(optarg);
    }
    for (int i = 0; i < count; i++)
        add_text(words[i]);
}

int main(void)
{
    const char *letters[] = { "ab:c::", "+ab:c::", "-:ab:c::" };
    opterr = 0;
    for (int form = 0; form < 9; form++) {
        for (int n = 0; n < COUNT * COUNT * COUNT; n += 5) {
            char *words[] = { "tool", WORDS[n % COUNT], WORDS[n / COUNT % COUNT], WORDS[n / COUNT / COUNT], 0 };
            parse(form % 3, letters[form / 3], 4, words);
        }
        printf("%d: %u\n", form, digest);
    }
}
