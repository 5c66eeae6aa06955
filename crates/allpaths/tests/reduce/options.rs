//! Each option's effect.

use crate::{FINDS_BUG, INPUT, Project, assert_contains};

const COUNTS_RUNS: &str = r#"printf . >>"$HERE/runs""#;

#[test]
fn exact_without_the_cache_makes_the_reference_calls() {
    let run = |options: &str| {
        let project =
            Project::new("prefix_ERR_suffix", &format!("{COUNTS_RUNS}; grep -q ERR input"));
        let summary = project.reduce(&format!("-n 1 --strategy exact {options} test.sh input"));
        assert_eq!([&summary["attempts"], &summary["test_runs"]], [project.read("runs").len(); 2]);
        assert_eq!(summary["version"], 1);
        format!(
            "{} after {}, {}",
            project.read("input"),
            summary["attempts"],
            summary["completion"]
        )
    };
    assert_eq!(run("--no-cache --max-attempts 12"), r#"ERR_ after 12, "budget_exhausted""#);
    assert_eq!(run("--no-cache --max-attempts 25"), r#"ERR after 25, "one_minimal""#);
    assert_eq!(run(""), r#"ERR after 16, "one_minimal""#);
}

#[test]
fn tidy_writes_no_backup_and_save_temps_keeps_every_folder() {
    let project = Project::new(INPUT, FINDS_BUG);
    let summary = project.reduce("-n 1 --tidy --save-temps test.sh input");
    assert_eq!(project.list("."), ["input", "test.sh", "tmp"]);
    let root = format!("tmp/{}", project.list("tmp")[0]);
    assert_eq!(project.read(&format!("{root}/0/input")), INPUT);
    assert_eq!(
        summary["test_runs"],
        project.list(&root).iter().filter(|name| !name.ends_with(".tmp")).count()
    );
}

#[test]
fn also_interesting_saves_those_candidates() {
    let project = Project::new(INPUT, r#"[ "$(cat input)" = BU ] && exit 77; grep -q BUG input"#);
    project.succeed("mkdir allpaths-extra-1");
    project.reduce("--also-interesting 77 test.sh input");
    assert_eq!([project.read("input"), project.read("allpaths-extra-2/input")], ["BUG", "BU"]);
}

#[test]
fn print_diff_shows_changes_as_text() {
    let project = Project::new("\x1b[2J\nBUG\n", FINDS_BUG);
    let output = project.succeed("reduce --timeout 100 --print-diff test.sh input");
    assert_contains(&output, "--- input\n+++ input\n");
    assert_contains(&output, "\n-\\u{1b}[2J\n");
}

#[test]
fn not_c_leaves_definitions_alone() {
    let input = "typedef x T;T;";
    for (option, expected) in [("", "x;"), ("--not-c", input)] {
        let project = Project::new(input, &format!("grep -qx -e '{input}' -e 'x;' input"));
        project.reduce(&format!("{option} test.sh input"));
        assert_eq!(project.read("input"), expected, "{option}");
    }
}

#[test]
fn repeat_sees_through_a_flaky_test() {
    let every_third_run =
        format!(r#"{COUNTS_RUNS}; [ $(($(wc -c <"$HERE/runs") % 3)) = 0 ] && {FINDS_BUG}"#);
    let project = Project::new(INPUT, &every_third_run);
    project.fail(1, "reduce -n 1 --repeat 2/3 test.sh input");
    project.reduce("-n 1 --repeat 1/3 test.sh input");
    assert_eq!(project.read("input"), "BUG");
}

#[test]
fn an_oracle_in_process_stands_in_for_the_test() {
    #[derive(clap::Parser)]
    struct Cli {
        #[command(flatten)]
        args: allpaths_reduce_command::Args,
    }
    let project = Project::new(INPUT, "exit 1");
    let cli: Cli = clap::Parser::parse_from([
        "reduce",
        "--timeout=100",
        project.path("input").to_str().unwrap(),
    ]);
    let status = allpaths_reduce_command::run_with_oracle(cli.args, &|files, _stop| {
        std::fs::read_to_string(&files[0]).unwrap().contains("BUG")
    });
    assert_eq!((status, project.read("input")), (std::process::ExitCode::SUCCESS, "BUG".into()));
}
