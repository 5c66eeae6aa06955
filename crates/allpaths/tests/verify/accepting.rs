//! The ways past a finding: switching its check off, a comment, a baseline, and `--keep-going`.

use crate::Project;

/// The division fails only on the run that overflows first.
const TWO_IN_A_ROW: &str = "#include <allpaths.h>
int main(void) {
    int x = allpaths_any(int);
    int next = x + 1;
    return 100 / (next != -2147483647 - 1);
}
";

const LEAKS_IN_A_LOOP: &str = "#include <allpaths.h>
#include <stdlib.h>
int main(void) {
    while (allpaths_any(int))
        malloc(4);
}
";

fn kinds(project: &Project, arguments: &[&str]) -> Vec<String> {
    let report = project.verify(&[arguments, &["--json"]].concat()).json();
    report["violations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["kind"].as_str().unwrap().into())
        .collect()
}

#[test]
fn a_path_goes_on_after_an_overflow_that_is_accepted_or_reported() {
    let commented = TWO_IN_A_ROW.replace("x + 1;", "x + 1; // allpaths: ignore overflow");
    let project = Project::with(&[("plain.c", TWO_IN_A_ROW), ("commented.c", &commented)]);
    assert_eq!(kinds(&project, &["plain.c"]), ["overflow"]);
    assert_eq!(kinds(&project, &["plain.c", "--keep-going"]), ["overflow", "division-by-zero"]);
    assert_eq!(kinds(&project, &["plain.c", "--no-check", "overflow"]), ["division-by-zero"]);
    assert_eq!(kinds(&project, &["commented.c"]), ["division-by-zero"]);
}

#[test]
fn a_proof_lists_what_was_accepted_or_switched_off() {
    let commented = TWO_IN_A_ROW.replace("- 1);", "- 1); /* allpaths: ignore division-by-zero */");
    let answer = Project::with(&[("a.c", &commented)]).verify(&["a.c", "--no-check=overflow"]);
    let expected =
        "Accepted: a.c:5: division-by-zero, by a comment, and the runs that have it end there
Not checked: overflow is switched off
SAFE
";
    assert_eq!((answer.status, answer.report().as_str()), (0, expected));
}

#[test]
fn a_comment_accepts_only_its_own_kind_on_its_own_line() {
    let elsewhere = TWO_IN_A_ROW.replace("(int);", "(int); // allpaths: ignore overflow");
    let other_kind = TWO_IN_A_ROW.replace("x + 1;", "x + 1; // allpaths: ignore leak");
    let project = Project::with(&[("elsewhere.c", &elsewhere), ("other.c", &other_kind)]);
    assert_eq!(kinds(&project, &["elsewhere.c"]), ["overflow"]);
    assert_eq!(kinds(&project, &["other.c"]), ["overflow"]);
}

#[test]
fn an_endless_loop_with_an_accepted_leak_is_proved_and_keep_going_ends_on_it() {
    let commented = LEAKS_IN_A_LOOP.replace("(4);", "(4); // allpaths: ignore leak");
    let project = Project::with(&[("plain.c", LEAKS_IN_A_LOOP), ("commented.c", &commented)]);
    assert_eq!(project.verify(&["commented.c"]).last_line(), "SAFE");
    assert_eq!(kinds(&project, &["plain.c", "--keep-going"]), ["leak"]);
}

#[test]
fn a_baseline_follows_its_lines_and_lets_new_findings_through() {
    let project = Project::with(&[("a.c", TWO_IN_A_ROW)]);
    project.write("first.json", project.verify(&["a.c", "--json"]).stdout.as_bytes());
    project.write("a.c", format!("\n\n{TWO_IN_A_ROW}").as_bytes());
    assert_eq!(kinds(&project, &["./a.c", "--baseline", "first.json"]), ["division-by-zero"]);

    // A report that was made under a baseline can replace it.
    project.write(
        "second.json",
        project.verify(&["a.c", "--json", "--baseline", "first.json"]).stdout.as_bytes(),
    );
    let answer = project.verify(&["a.c", "--baseline", "second.json"]);
    assert_eq!(answer.last_line(), "SAFE");
    assert!(
        answer.stdout.contains("Accepted: a.c:6: overflow, by the baseline\n"),
        "{}",
        answer.stdout
    );
}

#[test]
fn a_baseline_that_is_no_report_is_refused() {
    let answer = Project::with(&[("a.c", TWO_IN_A_ROW)]).verify(&["a.c", "--baseline", "a.c"]);
    assert_eq!(answer.status, 2);
    assert!(answer.stderr.contains("not a result of `verify --json`"), "{}", answer.stderr);
}

#[test]
fn a_harness_can_switch_on_what_its_project_has_switched_off() {
    let file = "version = 1\ninputs = ['a.c']\nno-check = ['overflow', 'division-by-zero']
[harness.lax]\n[harness.strict]\ncheck = 'overflow'\n";
    let project = Project::with(&[("a.c", TWO_IN_A_ROW), ("allpaths.toml", file)]);
    assert_eq!(project.verify(&["--harness", "lax"]).last_line(), "SAFE");
    assert_eq!(
        project.verify(&["--harness", "strict"]).last_line(),
        "VIOLATION: overflow at a.c:4"
    );
}

#[test]
fn java_findings_are_accepted_in_the_same_way() {
    let source = "public class Main {
    public static void main(String[] args) {
        int n = org.sosy_lab.sv_benchmarks.Verifier.nondetInt();
        System.out.println(10 / n); // allpaths: ignore exception
        while (n == 7) {} // allpaths: ignore hang
    }
}
";
    let answer = Project::with(&[("Main.java", source)]).verify(&["Main.java"]);
    assert_eq!(answer.last_line(), "SAFE");
    assert!(
        answer.stdout.contains("Accepted: Main.java:5: hang, by a comment"),
        "{}",
        answer.stdout
    );
}
