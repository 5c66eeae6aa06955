//! `allpaths.toml`: a project's harnesses, with one summary and one exit status.

use crate::{Answer, Project};

const SOURCE: &str = "#include <limit.h>
int half(int n) { return n / 2; }
int next(int n) { return n < LIMIT ? n + STEP : n; }
void elsewhere(void);
void calls_out(void) { elsewhere(); }
";

const HEAD: &str = "\u{feff}version = 1\r
inputs = ['src/my numbers.c']\r
include = ['include']\r
define = 'STEP=1'\r
timeout = 30\r
[harness.half]\r
entry = 'half'\r
[harness.next]\r
entry = 'next'\r
keep-going = true\r
";

fn project(more: &str) -> Project {
    let toml = format!("{HEAD}{more}");
    Project::with(&[
        ("allpaths.toml", &toml),
        ("src/my numbers.c", SOURCE),
        ("include/limit.h", "#define LIMIT 100"),
    ])
}

/// The summary's rows, without their times.
fn rows(answer: &Answer) -> Vec<String> {
    let rows = answer.stdout.lines().filter_map(|line| line.split_once(" s  "));
    rows.map(|(start, verdict)| format!("{} {verdict}", start.split(' ').next().unwrap())).collect()
}

#[test]
fn a_bare_verify_runs_every_harness() {
    let answer = project("").verify(&[]);
    assert_eq!(rows(&answer), ["half SAFE", "next SAFE"], "{}", answer.stderr);
    assert_eq!((answer.status, answer.last_line()), (0, "SAFE"));
}

#[test]
fn the_worst_harness_decides_the_status_and_all_are_listed() {
    let unknown = "[harness.out]\nentry = 'calls_out'\n";
    let violating =
        format!("{unknown}[harness.wide]\nentry = 'next'\ndefine = ['STEP=2147483647']\n");
    let broken = format!("{violating}[harness.absent]\nentry = 'absent'\n");
    let answers = [unknown, &violating, &broken].map(|more| project(more).verify(&[]));
    assert_eq!(answers.each_ref().map(|answer| answer.status), [3, 1, 2]);
    assert!(answers[0].last_line().starts_with("UNKNOWN: out: "));
    let rows = rows(&answers[2]);
    assert_eq!(
        (rows.len(), &*rows[0], &*rows[4]),
        (5, "absent ERROR", "wide VIOLATION: overflow at src/my numbers.c:3")
    );
    assert!(
        answers[2].stdout.contains("In absent:\nno input file defines the entry function `absent`")
    );
}

#[test]
fn the_command_line_overrides_and_chooses() {
    let project = project("");
    let all = project.verify(&["--entry", "calls_out", "--json", "--sarif", "all.sarif"]).json();
    assert_eq!(
        (&all["harnesses"][0]["name"], &all["harnesses"][0]["report"]["verdict"]),
        (&"half".into(), &"unknown".into())
    );
    assert!(project.read("all.sarif").contains("UNKNOWN: half: "));
    let one = project.verify(&["--harness", "next", "-DSTEP=2147483647", "--html", "next.html"]);
    assert_eq!((one.status, rows(&one).len()), (1, 0));
    assert!(
        project
            .verify(&["--harness", "other"])
            .stderr
            .contains("no harness `other`, only half, next")
    );
    assert!(project.verify(&["--html", "all.html"]).stderr.contains("add --harness NAME"));
}

#[test]
fn paths_are_relative_to_the_file() {
    let files = [
        ("in here/allpaths.toml", HEAD),
        ("in here/src/my numbers.c", SOURCE),
        ("in here/include/limit.h", "#define LIMIT 2147483648"),
    ];
    let project = Project::with(&files);
    assert_eq!(
        project.verify(&["in here/allpaths.toml"]).last_line(),
        "VIOLATION: overflow at in here/src/my numbers.c:3"
    );
    assert!(project.verify(&[]).stderr.contains("name the files to verify"));
}

#[test]
fn a_bad_file_is_refused_before_anything_runs() {
    for (text, cause) in [
        (format!("{HEAD}entri = 'x'"), "harness `next`: `entri` is not an option"),
        (format!("{HEAD}timeout = -1"), "a positive number of seconds"),
        (format!("{HEAD}malloc-never-fails = 1"), "must be true or false"),
        (format!("{HEAD}html = 'a.html'"), "belongs on the command line"),
        (format!("{HEAD}entry ="), "line 11"),
        (HEAD.replace("version = 1", "version = 2"), "version 2 needs another allpaths"),
        ("version = 1".to_owned(), "no `[harness.NAME]`"),
        ("version = 1\n[harness.a]".to_owned(), "it has no `inputs`"),
    ] {
        let answer = Project::with(&[("allpaths.toml", &text)]).verify(&[]);
        assert!(
            answer.stdout.is_empty() && answer.stderr.starts_with("error: allpaths.toml: "),
            "{}",
            answer.stderr
        );
        assert!(answer.status == 2 && answer.stderr.contains(cause), "{}", answer.stderr);
    }
}

#[test]
fn shards_divide_the_harnesses() {
    let (project, files) = (project(""), ["1.json", "2.json", "3.json"]);
    assert_eq!([1, 2, 3].map(|number| project.save_shard(number, 3, &[]).status), [3; 3]);
    let merged = project.run("merge", &files);
    assert_eq!(
        (merged.status, rows(&merged)),
        (0, vec!["half SAFE".to_owned(), "next SAFE".to_owned()])
    );
    assert_eq!(
        project.run("merge", &files[1..]).last_line(),
        "UNKNOWN: there is no result of shard 1/3"
    );
    project.write("include/limit.h", b"#define LIMIT 101");
    project.save_shard(2, 3, &[]);
    assert!(project.run("merge", &files).stderr.contains("different sources"));
}

#[test]
fn the_debugger_opens_a_harness() {
    let answer =
        project("").run("debug", &["--harness", "next", "--at-violation", "-DSTEP=2147483647"]);
    assert!(
        answer.stdout.contains("overflow") && answer.stdout.contains("numbers.c:3"),
        "{}",
        answer.stderr
    );
}

#[test]
fn a_harness_turns_a_switch_off_again() {
    let toml = "version = 1\ninputs = 'a.c'\nmalloc-never-fails = \
                true\n[harness.kind]\n[harness.strict]\nmalloc-never-fails = false";
    let source =
        "#include <stdlib.h>\nint main(void) { int *p = malloc(sizeof *p); *p = 1; free(p); }";
    let answer = Project::with(&[("allpaths.toml", toml), ("a.c", source)]).verify(&[]);
    assert_eq!(rows(&answer), ["kind SAFE", "strict VIOLATION: null-deref at a.c:2"]);
}
