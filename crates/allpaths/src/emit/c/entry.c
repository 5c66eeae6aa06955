/* Written by allpaths: makes the calls that lead to @TITLE@.
 * gcc's -include puts the entry's own file before this one, and the linker's --wrap starts the program here. */

char *allpaths_block(__SIZE_TYPE__);
void *allpaths_unwritten(__SIZE_TYPE__);
void allpaths_use(int);
void allpaths_put(void *, __SIZE_TYPE__, const char *, __SIZE_TYPE__);

int __wrap_main(void)
{
@STATEMENTS@
    return 0;
}
