use crate::Project;

const TICKETS: &str = "#include <assert.h>
extern int __VERIFIER_nondet_int(void);
static void check(int ticket) { assert(ticket < 5); }
int main(void) {
    for (int ticket = 0; __VERIFIER_nondet_int(); ticket = (ticket + 1) % LIMIT)
        check(ticket);
}
";

const OVERFLOWS: &str = "extern int __VERIFIER_nondet_int(void);
extern void reach_error(void);
int main(void) {
    int x = __VERIFIER_nondet_int();
    if (sizeof(long) == 8) reach_error();
    return x + 1;
}
";

#[test]
fn a_proof_names_the_loop_that_it_closed() {
    let answer = Project::with(&[("tickets.c", TICKETS)]).verify(&["tickets.c", "-DLIMIT=5"]);
    assert_eq!(
        (answer.status, answer.report().as_str()),
        (0, "The loop at tickets.c:5 in main repeats after 5 states.\nSAFE\n")
    );
    assert!(answer.stdout.contains("6 paths, 5 states at loop heads"), "{}", answer.stdout);
}

#[test]
fn a_violation_shows_its_line_stack_and_inputs() {
    let answer = Project::with(&[("tickets.c", TICKETS)]).verify(&["tickets.c", "-DLIMIT=6"]);
    let expected = "tickets.c:3: assertion: `assert(ticket < 5)` fails
     3 | static void check(int ticket) { assert(ticket < 5); }
Call stack:
  check at tickets.c:3
  main at tickets.c:6
Inputs, in the order they are read:
  __VERIFIER_nondet_int() = 1  (tickets.c:5)  6 times

VIOLATION: assertion at tickets.c:3
";
    assert_eq!((answer.status, answer.report().as_str()), (1, expected));
}

#[test]
fn without_matching_an_endless_loop_reaches_the_time_limit() {
    let project = Project::with(&[("tickets.c", TICKETS)]);
    let answer =
        project.verify(&["tickets.c", "-DLIMIT=5", "--no-loop-state-matching", "--timeout", "0.5"]);
    assert_eq!(
        (answer.status, answer.last_line()),
        (3, "UNKNOWN: the time limit of 0.5 s was reached")
    );
}

#[test]
fn a_search_that_keeps_growing_reaches_the_memory_limit() {
    let project = Project::with(&[("tickets.c", &TICKETS.replace("ticket < 5", "ticket >= 0"))]);
    let answer = project.verify(&[
        "tickets.c",
        "-DLIMIT=2000000000",
        "--without",
        "generalising",
        "--memory",
        "1M",
    ]);
    assert_eq!(
        (answer.status, answer.last_line()),
        (3, "UNKNOWN: the memory limit of 1.00 MiB was reached")
    );
}

#[test]
fn a_proof_by_generalising_gives_the_invariant() {
    let source = "#include <assert.h>
extern unsigned __VERIFIER_nondet_uint(void);
int main(void) {
    unsigned count = __VERIFIER_nondet_uint(), bytes = 0;
    for (unsigned i = 0; i < count; i++) bytes += 4;
    assert(bytes == 4 * count);
}
";
    let answer = Project::with(&[("bytes.c", source)]).verify(&["bytes.c"]);
    assert_eq!(answer.last_line(), "SAFE");
    assert!(
        answer.stdout.contains("bytes == 4 * i") && answer.stdout.contains("i <= count"),
        "{}",
        answer.stdout
    );
}

#[test]
fn json_has_the_verdict_and_every_input() {
    let answer =
        Project::with(&[("tickets.c", TICKETS)]).verify(&["tickets.c", "-DLIMIT=6", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&answer.stdout).unwrap();
    assert_eq!(
        (answer.status, &report["version"], &report["verdict"]),
        (1, &1.into(), &"violation".into())
    );
    let violation = &report["violations"][0];
    assert_eq!(
        (&violation["kind"], &violation["location"]["line"]),
        (&"assertion".into(), &3.into())
    );
    assert_eq!(
        (&violation["inputs"][0]["bits"], &violation["inputs"][0]["times"]),
        (&"0x1".into(), &6.into())
    );
}

#[test]
fn inputs_are_shrunk_to_the_simplest_that_fail() {
    let source = "extern int __VERIFIER_nondet_int(void);
int main(void) {
    int noise = __VERIFIER_nondet_int();
    int size = __VERIFIER_nondet_int();
    return noise != 77 && size > 1000 ? 1 / (size - size) : 0;
}
";
    let report = Project::with(&[("size.c", source)]).verify(&["size.c"]).stdout;
    assert!(report.contains("noise = 0 ") && report.contains("size = 1001 "), "{report}");
}

#[test]
fn keep_going_reports_each_defect_once() {
    let source = "extern int __VERIFIER_nondet_int(void);
int main(void) {
    for (int round = 0; round < 3; round++) {
        int x = __VERIFIER_nondet_int();
        if (x == 1) return *(int *)0;
        if (x == 2) return 1 / (x - 2);
    }
}
";
    let answer = Project::with(&[("two.c", source)]).verify(&["two.c", "--keep-going"]);
    let count = |text| answer.stdout.matches(text).count();
    assert_eq!(
        (answer.status, count("two.c:5: null-deref"), count("two.c:6: division-by-zero")),
        (1, 1, 1)
    );
}

#[test]
fn a_task_file_gives_the_inputs_the_property_and_the_data_model() {
    let task = "\u{feff}format_version: '2.0'\r\ninput_files: 'my program.c'\r\nproperties:\r\n  \
                - property_file: ../termination.prp\r\n  - property_file: ../call.prp\r\n    \
                expected_verdict: true\r\noptions:\r\n  language: C\r\n  data_model: ILP32\r\n";
    let project = Project::with(&[
        ("tasks/task.yml", task),
        ("tasks/my program.c", OVERFLOWS),
        ("call.prp", "CHECK( init(main()), LTL(G ! call(reach_error())) )\n"),
        ("overflow.prp", "CHECK( init(main()), LTL(G ! overflow) )\n"),
    ]);
    let last_line = |more: &[&str]| {
        project.verify(&[&["tasks/task.yml"], more].concat()).last_line().to_owned()
    };
    assert_eq!(last_line(&[]), "SAFE");
    assert_eq!(
        last_line(&["--data-model", "LP64"]),
        "VIOLATION: assertion at tasks/my program.c:5"
    );
    assert_eq!(
        last_line(&["--property", "overflow.prp"]),
        "VIOLATION: overflow at tasks/my program.c:6"
    );
}

#[test]
fn a_file_saved_on_another_system_gives_the_same_report() {
    let project = Project::with(&[("tickets.c", TICKETS)]);
    let clean = project.verify(&["tickets.c", "-DLIMIT=6"]).report();
    for end in ["\r\n", "\r"] {
        project.write(
            "tickets.c",
            &[b"\xef\xbb\xbf", TICKETS.replace('\n', end).as_bytes(), b"/* caf\xe9 */"].concat(),
        );
        assert_eq!(project.verify(&["tickets.c", "-DLIMIT=6"]).report(), clean);
    }
}

#[test]
fn a_task_may_have_the_older_property_file_or_none() {
    let task = "input_files: old.c\nproperties: [{property_file: unreach-call.prp}]\n";
    let source = "void __VERIFIER_error(void); int main(void) { __VERIFIER_error(); }";
    let project = Project::with(&[("task.yml", task), ("old.c", source)]);
    let without = project.verify(&["task.yml"]).report();
    assert!(
        without.ends_with("Checked only unreach-call.\nVIOLATION: assertion at old.c:1\n"),
        "{without}"
    );
    project.write(
        "unreach-call.prp",
        b"\xef\xbb\xbfCHECK( init(main()), LTL(G ! call(__VERIFIER_error())) )\r\n",
    );
    assert_eq!(project.verify(&["task.yml"]).report(), without);
}

#[test]
fn the_trace_says_which_searches_ran_and_why_an_attempt_failed() {
    let source = "int __VERIFIER_nondet_int(void);
int main(void) {
    unsigned i = 0, j = 0;
    while (__VERIFIER_nondet_int()) i += 1, j += 3;
    return 1 / (j - 3 * i + 1);
}";
    let project = Project::with(&[("count.c", source)]);
    let [quiet, traced] = [&[][..], &["--trace"]]
        .map(|flags| project.verify(&[&["count.c", "--jobs=1"], flags].concat()));
    assert_eq!((quiet.report(), quiet.stderr.as_str()), (traced.report(), ""));
    for event in [
        "plain-search ran for ",
        "ranges fails: a violation (division-by-zero) could not be ruled out (at count.c:5)",
        "the checker accepts the invariant of relations",
    ] {
        assert!(traced.stderr.contains(event), "{}", traced.stderr);
    }
}
