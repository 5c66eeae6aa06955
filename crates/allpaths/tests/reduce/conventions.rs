//! What test scripts written for other reducers rely on.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::{FINDS_BUG, INPUT, Project, assert_contains};

#[test]
fn the_file_is_replaced_and_every_original_kept_once() {
    let project = Project::new(INPUT, FINDS_BUG);
    assert_contains(
        &project.succeed("reduce --timeout 100 test.sh input"),
        "input: 30 -> 3 bytes\n",
    );
    assert_eq!([project.read("input"), project.read("input.orig")], ["BUG", INPUT]);

    for text in ["another BUG", INPUT, "another BUG"] {
        project.write("input", text);
        project.reduce("test.sh input");
    }
    assert_eq!(
        ["input", "input.orig", "input.orig.1"].map(|name| project.read(name)),
        ["BUG", INPUT, "another BUG"]
    );
    assert_eq!(project.list("."), ["input", "input.orig", "input.orig.1", "test.sh", "tmp"]);
    assert_eq!(project.list("tmp"), [""; 0]);
}

#[test]
fn every_run_has_the_candidate_three_ways_and_fresh_folders() {
    let test = r#"
        [ "$(ls -A)" = input ] && [ -z "$(ls -A "$TMPDIR")" ] && cmp "$1" input && cmp - input || touch "$HERE/broken"
        touch litter "$TMPDIR/litter"
        grep -q two input && mkdir nested && chmod 500 "$TMPDIR"
        grep -q BUG input"#;
    let project = Project::new(INPUT, test);
    project.reduce("-n 1 ./test.sh input");
    assert_eq!(project.read("input"), "BUG");
    assert!(!project.path("broken").exists());
}

#[test]
fn a_test_may_be_commands_or_lack_an_interpreter_line_or_be_on_the_path() {
    for arguments in ["-c '[[ $(<input) == *BUG* && -f $1 ]]'", "test.sh", "on-path"] {
        let project = Project::new(INPUT, "");
        project.write_test(FINDS_BUG);
        project.succeed("mkdir bin; cp test.sh bin/on-path");
        project.succeed(&format!("PATH=$HERE/bin:$PATH; reduce --timeout 100 {arguments} input"));
        assert_eq!(project.read("input"), "BUG", "{arguments}");
    }
}

#[test]
fn several_files_shrink_together() {
    let project =
        Project::new(INPUT, r#"grep -q BUG input && grep -q x "a b.h" && [ "$2" -ef "a b.h" ]"#);
    fs::create_dir(project.path("include")).unwrap();
    project.write("include/a b.h", "int x;\r\n");
    project.write("unused", "nothing");
    let summary = project.reduce("test.sh input 'include/a b.h' unused");
    assert_eq!(
        ["input", "include/a b.h", "unused"].map(|name| project.read(name)),
        ["BUG", "x", ""]
    );
    assert_eq!(project.read("include/a b.h.orig"), "int x;\r\n");
    assert_eq!(
        summary["files"][1],
        serde_json::json!({ "path": "include/a b.h", "original_bytes": 8, "bytes": 1 })
    );
}

#[test]
fn binary_input_needs_no_option() {
    let project = Project::new(
        Vec::from_iter(0..=255),
        "od -An -v -tx1 input | tr -d ' \\n' | grep -q '^00.*feff$'",
    );
    project.reduce("test.sh input");
    assert_eq!(fs::read(project.path("input")).unwrap(), [0, 0xfe, 0xff]);
}

#[test]
fn a_link_stays_a_link_and_the_mode_is_kept() {
    let project = Project::new(INPUT, "[ -x link ] && grep -q BUG link");
    project.chmod("input", 0o750);
    symlink("input", project.path("link")).unwrap();
    project.reduce("test.sh link");
    assert!(project.path("link").is_symlink());
    assert_eq!([project.read("input"), project.read("link.orig")], ["BUG", INPUT]);
    assert_eq!(project.path("input").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn the_result_does_not_depend_on_the_workers_or_the_cache() {
    let input = "int f(int a, int b) {\n  if (a) { g(a, [b, 12]); }\n  return (a + b) * 3;\n}\n";
    // Many results are possible, and which one is found depends on every earlier answer.
    let test = "[ $(wc -c <input) -ge 12 ] && [ $(cksum <input | cut -c2) -le 6 ] || cmp -s input \
                \"$HERE/first\"";
    let run = |options: &str| {
        let project = Project::new(input, test);
        project.write("first", input);
        let summary = project.reduce(&format!("{options} test.sh input"));
        let asked = summary["attempts"].as_u64().unwrap() + summary["cache_hits"].as_u64().unwrap();
        (project.read("input"), asked)
    };
    let alone = run("-n 1");
    assert!(alone.0.len() < 20, "{alone:?}");
    assert_eq!(
        [run("--n 2"), run("--parallelism 5"), run("-n 3 --no-cache")],
        [(); 3].map(|()| alone.clone())
    );
    assert_eq!(run("-n 1 --max-attempts 7"), run("-n 4 --max-attempts 7"));
}
