//! What `--stub` refuses, and what it does across files. `programs/c/stubs` has the rest.

use crate::{Outcome, verify};

const SOURCE: &str = "struct a { int x; }; struct b { int x; };
int get(struct a *from);
int same(const struct a *from) { return 1; }
int opaque(void *from) { return 1; }
long wider(struct a *from) { return 1; }
int other(struct b *from) { return 1; }
int more(struct a *from, int n) { return 1; }
int variable;
int main(void) { struct a a = {0}; return 1 / get(&a); }";

fn stubbed(stub: &str) -> Outcome {
    verify(&[("a.c", SOURCE.as_bytes())], &["a.c", "--stub", stub])
}

#[test]
fn qualifiers_and_void_pointers_fit() {
    stubbed("get=same").is(0, "`same` is called in the place of `get`.");
    stubbed("get=opaque").is(0, "SAFE");
}

#[test]
fn a_type_that_does_not_fit_is_refused() {
    for stub in ["get=wider", "get=other", "get=more"] {
        stubbed(stub).is(2, "the types do not fit: `get` at a.c:2");
    }
}

#[test]
fn a_name_that_matches_nothing_is_refused() {
    stubbed("gte").is(2, "--stub gte: no input file defines or calls a function `gte`");
    stubbed("variable").is(2, "a function `variable`");
    stubbed("get=gone").is(2, "no input file defines a function `gone`");
    stubbed("get=get").is(2, "cannot stand in for itself");
    stubbed("get=").is(2, "expected NAME or NAME=OTHER");
}

#[test]
fn a_missing_body_brings_the_advice_to_stub_it() {
    let outcome = verify(&[("a.c", SOURCE.as_bytes())], &["a.c"]);
    assert!(outcome.text.contains("pass --stub get"), "{}", outcome.text);
}

#[test]
fn a_harness_replaces_a_static_function_of_another_file() {
    let files: [(&str, &[u8]); 2] = [
        ("lib.c", b"static int pin(void) { return 0; } int ratio(void) { return 9 / pin(); }"),
        ("test.c", b"int ratio(void); int fake(void) { return 3; } int main() { ratio(); }"),
    ];
    verify(&files, &["lib.c", "test.c"]).is(1, "division-by-zero");
    verify(&files, &["lib.c", "test.c", "--stub", "pin=fake"]).is(0, "SAFE");
}
