//! What the front end contributes to a report: names, rules and assumptions.

use crate::{verify, verify_source};

#[test]
fn an_input_is_named_after_what_receives_it() {
    let source = "#include <allpaths.h>
        struct { int size; } packet;
        int main(void) { packet.size = allpaths_any(int); return 1 / (packet.size ^ 7); }";
    verify_source(source).is(1, "packet.size = 7").is(1, "C17 6.5.5p5");
}

#[test]
fn a_fault_in_the_library_is_placed_at_its_call() {
    let source = "#include <string.h>\nint main(void) { char name[2];\nstrcpy(name, \"ab\"); }";
    verify_source(source).is(1, "`name` (2 bytes)").is(1, "out-of-bounds at a.c:3");
}

#[test]
fn a_proof_lists_what_it_assumes() {
    let source = b"void log_it(int); volatile unsigned level; int next(void) { return level++; }
        int start(int *p) { log_it(level - next()); return *p; }";
    verify(&[("a.c", source)], &["a.c", "--entry", "start", "--harmless", "log_it"])
        .is(0, "`log_it` changes nothing")
        .is(0, "are not null unless the code tests for that")
        .is(0, "gcc's order (first needed at a.c:2)")
        .is(0, "`volatile` objects");
}

#[test]
fn a_proof_that_needs_no_assumption_lists_none() {
    let outcome = verify_source(
        "int one(void) { return 1; } int main(void) { int x = 2; return x + one(); }",
    );
    assert!(!outcome.is(0, "SAFE").text.contains("Assumed"), "{}", outcome.text);
}

#[test]
fn an_entrys_pointers_are_said_to_be_apart() {
    let source = b"int both(int *a, int *b) { *a = 1; *b = 0; return 1 / *a; }";
    verify(&[("a.c", source)], &["a.c", "--entry", "both"])
        .is(0, "Assumed: Arguments do not overlap");
}

#[test]
fn a_union_may_hold_a_member_that_the_last_one_narrows() {
    let with = |members: &str| {
        let source =
            format!("union u {{ {members} }}; int f(union u *u) {{ return 100 / (u->a != 7); }}");
        verify(&[("a.c", source.as_bytes())], &["a.c", "--entry", "f"])
    };
    with("char a; _Bool b;").is(3, "division-by-zero if `u` has the wrong contents");
    with("long a; struct { char *p; } s;").is(3, "division-by-zero if `u` has the wrong contents");
    with("_Bool b; int a; float f;").is(3, "division-by-zero if `u` has the wrong contents");
}
