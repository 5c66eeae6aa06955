//! Several translation units.

use crate::verify;

#[test]
fn names_are_linked_as_a_linker_would() {
    let main = b"#include <assert.h>
        static int own(void) { return 1; }
        __attribute__((weak)) int hook(void) { return 1; }
        __attribute__((weak)) int absent(void);
        inline int twice(int x) { return 2 * x; }
        int shared, other(void);
        int main(void) { assert(own() == 1 && other() == 2 && hook() == 2 && !absent && shared == twice(4)); }";
    let other = b"static int own(void) { return 2; }
        int shared = 8;
        int hook(void) { return own(); }
        int other(void) __attribute__((alias(\"hook\")));";
    verify(&[("main.c", main), ("other.c", other)], &["main.c", "other.c"]).is(0, "SAFE");
}

#[test]
fn the_programs_own_function_replaces_the_librarys() {
    let main = b"#include <string.h>\nint main(void) { return 1 / strlen(\"text\"); }";
    let own = b"unsigned long strlen(const char *text) { return 0; }";
    verify(&[("main.c", main), ("own.c", own)], &["main.c", "own.c"]).is(1, "division-by-zero");
}

#[test]
fn two_definitions_are_refused() {
    let files: [(_, &[u8]); 2] = [("a.c", b"int main(void) {}"), ("b.c", b"\nint main(void) {}")];
    verify(&files, &["a.c", "b.c"]).is(2, "b.c:2: `main` is already defined at a.c:1");
}

#[test]
fn a_prototype_that_disagrees_with_another_file_is_a_violation() {
    let files: [(_, &[u8]); 2] = [
        ("a.c", b"int f(int); int main(void) { f(1); }"),
        ("b.c", b"int f(double x) { return 0; }"),
    ];
    verify(&files, &["a.c", "b.c"]).is(1, "invalid-call at a.c:1");
}
