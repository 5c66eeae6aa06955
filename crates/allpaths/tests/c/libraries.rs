//! The reports on a library that has no harness.

use crate::{Outcome, verify};
use serde_json::{Value, json};

const QUEUE: &str = include_str!("../../../../examples/queue.c");

fn run(source: &str, arguments: &[&str]) -> Outcome {
    verify(&[("a.c", source.as_bytes())], &[&["a.c", "--jobs=1"], arguments].concat())
}

fn report(source: &str, arguments: &[&str]) -> Value {
    serde_json::from_str(&run(source, &[arguments, &["--json"]].concat()).text).unwrap()
}

#[test]
fn a_counterexample_is_a_list_of_calls() {
    let calls = &report(QUEUE, &["--entry=queue_newest"])["violations"][0]["calls"];
    let calls: Vec<_> = calls.as_array().unwrap().iter().flat_map(Value::as_str).collect();
    assert_eq!(calls.len(), 6, "{calls:?}");
    assert_eq!([calls[0], calls[5]], ["q = queue_new()", "queue_newest(q)"]);
    let outcome = run(QUEUE, &["--all-functions"]);
    outcome.is(1, "Calls, in order:\n  q = queue_new()\n").is(1, "Safe functions: 4 of 5");
    assert!(!outcome.text.contains("Inputs"), "{}", outcome.text);
    assert_eq!(outcome.text.matches("Assumed: A handle comes from").count(), 1);
}

#[test]
fn only_picks_functions_by_pattern() {
    run(QUEUE, &["--all-functions", "--only=queue_p*"]).is(0, "Safe functions: 2 of 2");
    run(QUEUE, &["--all-functions", "--only=queue_pop", "--only=*newest"]).is(1, ": 1 of 2");
    run(QUEUE, &["--all-functions", "--only=queue_pop", "--only=stack_*"])
        .is(2, "stack_* matches no");
}

#[test]
fn a_failure_of_a_call_that_is_not_picked_is_still_found() {
    let source = "static int cells[2], top;
void push(int x) { cells[top++] = x; }
int depth(void) { return top; }";
    run(source, &["--all-functions", "--only=depth"]).is(1, "VIOLATION: out-of-bounds at a.c:2");
    run(source, &["--all-functions"]).is(1, "depth  SAFE");
}

#[test]
fn a_precondition_is_listed_below_the_violations() {
    let source = "struct node { struct node *next; int value; };
int second(const struct node *list) { return list->next->value; }
int ratio(int a, unsigned char b) { return a / b; }";
    let text = &run(source, &["--all-functions"]).text;
    let precondition = text.find("second if `list` has the wrong contents: null-deref at a.c:2");
    assert!(text.find("division-by-zero").is_some_and(|at| Some(at) < precondition), "{text}");
    let report = report(source, &["--entry=second"]);
    assert_eq!([&report["verdict"], &report["violations"]], [&json!("unknown"), &json!([])]);
    assert_eq!(report["preconditions"][0]["guess"], "`list` has the wrong contents");
}

#[test]
fn a_proof_says_how_the_arguments_were_paired() {
    run(
        "int last(const int *cells, unsigned n) { return n ? cells[n - 1] : 0; }",
        &["--entry=last"],
    )
    .is(0, "Assumed: `cells` points to `n` elements.");
}

#[test]
fn a_rejection_is_listed() {
    let source =
        "#include <assert.h>\nint share(int parts) {\nassert(parts > 0);\nreturn 9 / parts; }";
    run(source, &["--entry=share"]).is(0, "a.c:3: rejection");
}

#[test]
fn a_large_library_is_summed_up_with_each_place_once() {
    let mut source = "static int share(unsigned char parts) { return 9 / parts; }\n".to_owned();
    for number in 0..20 {
        source += &format!("int good_{number}(void) {{ return share(1); }}\n");
        source += &format!("int bad_{number}(unsigned char n) {{ return share(n); }}\n");
    }
    let outcome = run(&source, &["--all-functions"]);
    outcome.is(1, "VIOLATION (20):").is(1, "SAFE (20):");
    assert_eq!(outcome.text.matches("division by zero").count(), 1);
    assert!(outcome.text.lines().count() < 25, "{}", outcome.text);
}
