// expect: violation division-by-zero
// flags: --entry fs_average
// fs_mount succeeds only after fs_format has run on another struct.
struct device { int *magic; };
struct fs { int files; };
const struct device *ram(void) { static int cell; static const struct device it = {&cell}; return &it; }
void fs_format(struct fs *fs, const struct device *d) { fs->files = 0; *d->magic = 7; }
int fs_mount(struct fs *fs, const struct device *d)
{
    if (*d->magic != 7) return -1;
    fs->files = 0;
    return 0;
}
int fs_average(const struct fs *fs) { return 4096 / fs->files; } // here
