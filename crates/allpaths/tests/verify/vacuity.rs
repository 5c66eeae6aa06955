//! What a report says of the code that no run gets to.

use crate::Project;

const DEAD_CHECK: &str = "#include <allpaths.h>
#include <assert.h>
static void check(int size) {
    assert(size > 0);
}
int main(void) {
    unsigned char size = allpaths_any(unsigned char);
    assert(size < 256);
    if (size > 300)
        check(size);
}
";

#[test]
fn a_proof_lists_the_assertions_that_no_run_reaches() {
    let answer = Project::with(&[("a.c", DEAD_CHECK)]).verify(&["a.c"]);
    assert_eq!(answer.report(), "Not reached: a.c:4: no run reaches this assertion\nSAFE\n");
}

#[test]
fn a_proof_says_that_ndebug_has_removed_assertions() {
    let answer = Project::with(&[("a.c", DEAD_CHECK)]).verify(&["a.c", "-DNDEBUG"]);
    assert_eq!(
        answer.report(),
        "Not checked: a.c:4: NDEBUG removes this assertion, and 1 more in the file\nSAFE\n"
    );
}

#[test]
fn contradictory_assumptions_are_named_by_their_line_also_under_shards() {
    let source = DEAD_CHECK.replace("assert(size < 256);", "allpaths_assume(size > 255);");
    let project = Project::with(&[("a.c", &source)]);
    let answer = project.verify(&["a.c"]);
    assert_eq!(answer.status, 3);
    assert!(
        answer.stdout.starts_with("a.c:8: no run gets past the assumptions"),
        "{}",
        answer.stdout
    );
    for (shard, file) in [("1/2", "one.json"), ("2/2", "two.json")] {
        project.write(file, project.verify(&["a.c", "--json", "--shard", shard]).stdout.as_bytes());
    }
    assert_eq!(project.run("merge", &["one.json", "two.json"]).status, 3);
}

#[test]
fn a_line_after_a_call_that_does_not_return_is_not_reached() {
    let source = "void unknown(void);
static void wrapper(void) {
    unknown();
}
int main(void) {
    wrapper();
    return 0;
}
";
    let answer = Project::with(&[("a.c", source)]).verify(&["a.c"]);
    assert!(
        answer.stdout.contains("a.c: reached 2 of 4 lines, but not 4, 7."),
        "{}",
        answer.stdout
    );
}

#[test]
fn java_assertions_that_no_run_reaches_are_listed_too() {
    let source = "public class Main {
    public static void main(String[] args) {
        int n = org.sosy_lab.sv_benchmarks.Verifier.nondetInt() & 7;
        assert n < 8;
        if (n > 7) {
            assert n == 8;
        }
    }
}
";
    let answer = Project::with(&[("Main.java", source)]).verify(&["Main.java"]);
    assert_eq!(answer.report(), "Not reached: Main.java:6: no run reaches this assertion\nSAFE\n");
}
