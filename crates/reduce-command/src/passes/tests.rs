//! What each pass offers on small texts.

use super::{FAST, Method, Pass};
use crate::syntax::{Dialect, Syntax};

fn pass(name: &str) -> &'static Pass {
    FAST.iter().find(|pass| pass.name == name).unwrap()
}

#[track_caller]
fn check_spans(name: &str, depth: usize, text: &str, expected: &[&str]) {
    let spans = pass(name).spans(text.as_bytes(), Dialect::C, depth);
    assert_eq!(spans.into_iter().map(|span| &text[span]).collect::<Vec<_>>(), expected);
}

fn rewrites(name: &str, dialect: Dialect, text: &str) -> Vec<String> {
    let Method::Rewrite(find) = pass(name).method else { panic!("{name} does not rewrite") };
    let shortening =
        find(&Syntax::parse(text.as_bytes(), dialect)).into_iter().filter(|edit| edit.gain() > 0);
    shortening
        .map(|edit| String::from_utf8(edit.pieces(text.as_bytes()).concat()).unwrap())
        .collect()
}

#[track_caller]
fn check_rewrites(name: &str, text: &str, expected: &[&str]) {
    assert_eq!(rewrites(name, Dialect::C, text), expected);
}

#[test]
fn declarations_stay_whole() {
    let parts = [
        "#include <a.h>\n",
        "typedef struct {\n int x;\n} t;\n",
        "int f(void) { } ",
        "int a[] = {1}, b;",
    ];
    check_spans("statements", 0, &parts.concat(), &parts);
}

#[test]
fn statements_stay_whole() {
    let parts =
        ["if (a) b; else { c; } ", "do { d; } while (e); ", "for (;;) { } ", "return \";\"; "];
    check_spans("statements", 1, &format!("{{ {}}}", parts.concat()), &parts);
}

#[test]
fn items_carry_the_comma_before_them() {
    check_spans(
        "statements",
        1,
        r#"{ "a": [1, 2], "b,": 3 }"#,
        &[r#" "a": [1, 2]"#, r#", "b,": 3 "#],
    );
}

#[test]
fn stray_brackets_and_quotes_do_not_hide_a_group() {
    check_spans("tokens", 0, "] { it's ( \n} /* ) */ x", &["] ", "{ it's ( \n} /* ) */ ", "x"]);
}

#[test]
fn a_byte_order_mark_and_crlf_change_no_boundary() {
    check_spans(
        "statements",
        0,
        "\u{feff}#define A\r\nint a; // é\r\nb;",
        &["#define A\r\n", "int a; // é\r\n", "b;"],
    );
}

#[test]
fn blocks_follow_indentation() {
    let text = "<a>\n  <b>\n    c\n\n  </b>\n  d\n</a>\ne";
    check_spans("blocks", 0, text, &["<a>\n  <b>\n    c\n\n  </b>\n  d\n</a>\n", "e"]);
    check_spans("blocks", 1, text, &["  <b>\n    c\n\n  </b>\n", "  d\n"]);
    check_spans("blocks", 3, text, &[]);
}

#[test]
fn spaces_keep_words_apart() {
    check_spans("spaces", 0, "int a\t=\n b   c", &["\t", "\n ", "  "]);
}

#[test]
fn groups_are_hoisted_and_replaced() {
    check_rewrites("groups", "[a,{b}]", &["{b}", "a,{b}", "[a,b]"]);
    check_rewrites("groups", "f(xy);", &["fxy;", ";", "0;", "xy;", "f(0);"]);
}

#[test]
fn definitions_replace_their_uses() {
    check_rewrites("definitions", "typedef long *t; t a; t b;", &["long * a; long * b;"]);
    check_rewrites("definitions", "#define N 1 + 2\nf(N);", &["f(1 + 2);"]);
    check_rewrites("definitions", "enum { BIG = 9 }; f(BIG);", &["enum { BIG }; f(9);"]);
}

#[test]
fn names_and_literals_get_shorter() {
    check_rewrites("names", "long a, count = count;", &["int a, count = count;", "long a, b = b;"]);
    check_rewrites(
        "literals",
        "f(12.5, \"x\", 7)",
        &["f(0, \"x\", 7)", "f(1, \"x\", 7)", "f(12.5, \"\", 7)"],
    );
}

#[test]
fn without_c_nothing_is_a_keyword_or_a_definition() {
    assert_eq!(rewrites("names", Dialect::Plain, "while while"), ["a a"]);
    assert_eq!(rewrites("definitions", Dialect::Plain, "typedef long t; t a;"), [""; 0]);
}
