#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define SHOW(value) printf("%d: %ld\n", __LINE__, (long)(value))

static void dump(const char *bytes, size_t size)
{
    while (size-- > 0)
        printf("%02x", (unsigned char)*bytes++);
    puts("");
}

static void streams(void)
{
    char line[32] = "";
    struct stat about;
    FILE *file = fopen("a", "w+");
    SHOW(fprintf(file, "%d one\n%s", 12, "two")), SHOW(ftell(file));
    SHOW(stat("a", &about) + about.st_size), SHOW(fflush(file));
    SHOW(fstat(fileno(file), &about) + about.st_size), SHOW(S_ISREG(about.st_mode));
    rewind(file), puts(fgets(line, sizeof line, file)), SHOW(ftell(file));
    SHOW(ungetc('x', file)), SHOW(ftell(file)), SHOW(fgetc(file));
    SHOW(fread(line, 2, 4, file)), SHOW(feof(file)), SHOW(fseek(file, -20, SEEK_END));
    SHOW(fseek(file, 3, SEEK_END)), SHOW(fputc('!', file)), SHOW(fclose(file));
    file = fopen("a", "a"), SHOW(ftell(file)), fputs("end", file), SHOW(ftell(file)), fclose(file);
    SHOW(rename("a", "b")), SHOW(fopen("a", "r") == NULL), SHOW(errno), SHOW(fopen("b", "wx") == NULL);
    file = fopen("b", "r"), dump(line, fread(line, 1, sizeof line, file)), fclose(file);
}

static void descriptors(void)
{
    char bytes[32];
    int one = open("b", O_RDWR), other = dup(one);
    SHOW(lseek(one, 2, SEEK_SET)), SHOW(write(other, "xy", 2)), SHOW(lseek(one, 0, SEEK_CUR));
    dump(bytes, pread(one, bytes, 6, 1)), SHOW(ftruncate(one, 3)), SHOW(ftruncate(one, 5));
    char *mapped = mmap(NULL, 5, PROT_READ | PROT_WRITE, MAP_SHARED, one, 0);
    dump(mapped, 8), mapped[0] = 'm', SHOW(munmap(mapped, 5));
    lseek(one, 0, SEEK_SET), dump(bytes, read(other, bytes, sizeof bytes));
    SHOW(close(one) + close(other)), SHOW(unlink("b")), SHOW(access("b", F_OK));
}

static void show_events(int descriptor)
{
    struct pollfd entry = { descriptor, POLLIN | POLLOUT };
    SHOW(poll(&entry, 1, 0)), SHOW(entry.revents);
}

static void queues(int ends[2])
{
    char bytes[8];
    show_events(ends[0]), SHOW(write(ends[1], "hello", 5)), show_events(ends[0]), show_events(ends[1]);
    dump(bytes, read(ends[0], bytes, 2)), dump(bytes, read(ends[0], bytes, 8));
    fcntl(ends[0], F_SETFL, O_NONBLOCK), SHOW(read(ends[0], bytes, 1)), SHOW(errno);
    SHOW(lseek(ends[0], 0, SEEK_SET)), SHOW(errno);
    close(ends[1]), show_events(ends[0]), SHOW(read(ends[0], bytes, 1)), close(ends[0]);
}

static void memory(void)
{
    const char *modes[] = { "w", "w+", "a", "r+" }, *texts[] = { "", "ab", "abcdef", "abcdefgh" };
    for (int i = 0; i < 16; i++) {
        char buffer[7] = "12\0" "456";
        FILE *file = fmemopen(buffer, 6, modes[i / 4]);
        fputs(texts[i % 4], file), dump(buffer, 7), SHOW(fclose(file)), dump(buffer, 7);
    }
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fflush(file), dump(text, size + 1), fprintf(file, "%5d", 1), fclose(file), dump(text, size + 1);
    free(text);
}

static void scanning(void)
{
    char *texts[] = { " -12x", "0x1fg", "089", "+", "1.5e3 ", "1e+x", ".e", "-.5.", "0x", "", "1234567" };
    const char *formats[] = { "%ld%n", "%li%n", "%lx%n", "%3lo%n", "%lf%n" };
    for (int i = 0; i < 11 * 5; i++) {
        long bits = 0;
        int used = -1;
        if (*texts[i / 5] == '\0' || (i % 5 == 4 && texts[i / 5][1] == 'x'))
            continue;
        FILE *file = fmemopen(texts[i / 5], strlen(texts[i / 5]), "r");
        int count = fscanf(file, formats[i % 5], (void *)&bits, &used);
        printf("%s %s: %d %lx %d %d\n", texts[i / 5], formats[i % 5], count, bits, used, fgetc(file));
        fclose(file);
    }
}

int main(void)
{
    int ends[2];
    streams(), descriptors(), memory(), scanning();
    pipe(ends), queues(ends);
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends), queues(ends);
}
