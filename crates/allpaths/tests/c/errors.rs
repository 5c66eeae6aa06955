//! What gcc rejects is refused with its place and cause. What gcc accepts is not refused.

use crate::{verify, verify_source};

#[test]
fn invalid_code_is_refused_with_its_place() {
    verify_source("int main(void) {\n  return 1\n}").is(2, "a.c:2:11: expected `;`");
    verify_source("int main(void) { return y; }").is(2, "a.c:1:25: 'y' undeclared");
    verify_source("\n#include \"gone.h\"").is(2, "a.c:2:1: `gone.h` file not found");
    verify_source("#include \"library.h\"").is(2, "`library.h` file not found");
    verify_source("#error not for you").is(2, "not for you");
    verify(&[("a.c", b"\0\xff\x01")], &["a.c"]).is(2, "a.c:1:");
}

#[test]
fn an_error_in_a_header_is_placed_in_the_header() {
    verify(&[("a.c", b"#include \"a.h\""), ("a.h", b"\nint x = ;")], &["a.c"]).is(2, "a.h:2:9:");
}

#[test]
fn a_missing_entry_is_named() {
    verify_source("").is(2, "no input file defines `main`");
    verify(&[("a.c", b"int step;")], &["a.c", "--entry", "step"])
        .is(2, "the entry function `step`");
}

#[test]
fn an_unknown_standard_is_named() {
    verify(&[("a.c", b"int main(void) {}")], &["a.c", "--std", "c++17"])
        .is(2, "`c++17` is not a C standard");
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let source =
        format!("int main(void) {{ return {}0{}; }}", "(".repeat(10_000), ")".repeat(10_000));
    verify_source(&source).is(2, "nested more deeply than 256");
}

#[test]
fn what_gcc_only_warns_about_is_accepted() {
    verify_source("#ident \"v1\"\nint main(void) { int *p = 0; return (p ? p : 3) == 0; }")
        .is(0, "SAFE");
    verify_source("int main(void) { late(0); }\nvoid late(int n) { n = 1 / n; }")
        .is(1, "division-by-zero at a.c:2");
}

#[test]
fn a_jump_out_of_a_nested_function_is_unknown() {
    let source =
        "int main(void) { __label__ out; void leave(void) { goto out; } leave(); out: return 0; }";
    verify_source(source).is(3, "a label of an enclosing function");
    let source = "int main(void) { __label__ out; void *exit(void) { return &&out; } goto \
                  *exit(); out: return 0; }";
    verify_source(source).is(3, "a label of an enclosing function");
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_result() {
    let source =
        b"\xef\xbb\xbf/* caf\xe9 */\r\n#define ZERO \\\r\n 0\r\nint main(void) {\r\n return 1 / ZERO;\r\n}\r\n";
    verify(&[("my files/a b.c", source)], &["my files/a b.c"])
        .is(1, "division-by-zero at my files/a b.c:5");
}

#[test]
fn a_carriage_return_alone_ends_a_line() {
    verify_source("// old\r#define ZERO \\\r 0\rint main(void) {\r return 1 / ZERO;\r}\r")
        .is(1, "at a.c:5");
    let header = b"// old\r\rint one(void) /*~ [ return 1; ] */ { return 2; }\r";
    verify(&[("a.c", b"// old\r#include \"a.h\"\rint main(void) {}\r"), ("a.h", header)], &["a.c"])
        .is(1, "contract at a.h:3");
}
