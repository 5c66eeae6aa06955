//! What the commands write besides their verdict. `tests/formats` opens the page and validates
//! SARIF.

use crate::Project;
use serde_json::{Value, json};
use std::{
    fs::{self, File, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

const DIVIDES: &str = "static int share(int total, int parts) { return total / parts; }
int split(int people) {
    return share(100, people - 4);
}
";

fn verify(project: &Project, reports: &[&str]) -> crate::Answer {
    project.verify(&[&["my share.c", "--entry=split", "--jobs=1"], reports].concat())
}

fn names(project: &Project) -> Vec<String> {
    let entries = walkdir::WalkDir::new(&project.0).min_depth(1).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().file_name().to_string_lossy().into_owned()).collect()
}

fn sarif_run(project: &Project, file: &str) -> Value {
    serde_json::from_str::<Value>(&project.read(file)).unwrap()["runs"][0].take()
}

#[test]
fn sarif_names_each_file_in_one_way_from_a_stated_root() {
    let project = Project::with(&[("src/a.c", DIVIDES), ("build/empty", "")]);
    let root = project.0.path().canonicalize().unwrap();
    for path in ["./src//a.c", "build/../src/a.c", root.join("src/./a.c").to_str().unwrap()] {
        project.verify(&[path, "--entry=split", "--sarif=out"]);
        let run = sarif_run(&project, "out");
        let artifact = &run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"];
        assert_eq!(*artifact, json!({"uri": "src/a.c", "uriBaseId": "%SRCROOT%"}), "{path}");
        assert_eq!(
            run["originalUriBaseIds"]["%SRCROOT%"]["uri"],
            format!("file://{}/", root.display())
        );
        assert_eq!(run["columnKind"], "utf16CodeUnits");
    }
}

#[test]
fn sarif_tells_of_each_part_that_has_no_verdict() {
    let toml = "version = 1\n[harness.lost]\ninputs = 'absent.c'";
    let source = format!("{DIVIDES}void elsewhere(void); void calls_out(void) {{ elsewhere(); }}");
    let project = Project::with(&[("a.c", &source), ("allpaths.toml", toml)]);
    for (inputs, level, start) in [
        (&["a.c", "--all-functions", "--no-cache"][..], "warning", "UNKNOWN: calls_out: "),
        (&[], "error", "UNKNOWN: lost: cannot read absent.c"),
    ] {
        project.verify(&[inputs, &["--sarif=out"]].concat());
        let invocation = &sarif_run(&project, "out")["invocations"][0];
        let first = &invocation["toolExecutionNotifications"][0];
        assert_eq!(
            (&invocation["executionSuccessful"], &first["level"]),
            (&false.into(), &level.into())
        );
        assert!(first["message"]["text"].as_str().unwrap().starts_with(start), "{first}");
    }
}

#[test]
fn a_report_replaces_nothing_that_allpaths_reads() {
    let inputs = [
        "my share.c",
        "task.yml",
        "allpaths.toml",
        "a.prp",
        "compile_commands.json",
        "1.json",
        "link",
    ];
    let project = Project::with(&[("my share.c", DIVIDES), ("task.yml", "input_files: a.c")]);
    inputs[2..5].iter().for_each(|name| project.write(name, b"kept"));
    project.save_shard(1, 2, &["my share.c", "--entry=split"]);
    symlink("my share.c", project.0.path().join("link")).unwrap();
    for input in inputs {
        let before = project.read(input);
        assert_eq!(
            (verify(&project, &["--sarif", input]).status, project.read(input)),
            (2, before)
        );
    }
}

#[test]
fn a_report_replaces_an_earlier_one_and_keeps_its_permissions() {
    let project = Project::with(&[("my share.c", DIVIDES)]);
    for (option, name) in [("--sarif", "out.json"), ("--witness", "out.yml")] {
        let path = project.0.path().join(name);
        verify(&project, &["--property=no-overflow", option, name]);
        fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();
        assert_eq!(verify(&project, &["--property=no-overflow", option, name]).status, 1);
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_report_on_standard_output_adds_to_the_log_behind_it() {
    let project = Project::with(&[("a.c", DIVIDES), ("log", "earlier\n")]);
    let log = File::options().append(true).open(project.0.path().join("log")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_allpaths"));
    command
        .args(["verify", "a.c", "--entry=split", "--sarif=/dev/stdout"])
        .current_dir(&project.0)
        .stdout(log);
    assert_eq!(command.status().unwrap().code(), Some(1));
    let log = project.read("log");
    assert!(
        log.starts_with("earlier\n") && log.contains("\nVIOLATION: ") && log.contains("ruleId"),
        "{log}"
    );
}

#[test]
fn sarif_leads_from_the_inputs_through_the_calls_to_the_violation() {
    let project = Project::with(&[("my share.c", &DIVIDES.replace("people - 4", "people ^ 4"))]);
    assert_eq!(verify(&project, &["--sarif=out.sarif"]).status, 1);
    let result = &sarif_run(&project, "out.sarif")["results"][0];
    assert_eq!(result["ruleId"], "division-by-zero");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20share.c"
    );
    let steps = result["codeFlows"][0]["threadFlows"][0]["locations"].as_array().unwrap().iter();
    let texts: Vec<_> =
        steps.map(|step| step["location"]["message"]["text"].as_str().unwrap()).collect();
    assert_eq!(
        texts,
        [
            "Input: people = 4  (my share.c:2)",
            "split calls share",
            result["message"]["text"].as_str().unwrap()
        ]
    );
}

#[test]
fn a_report_that_cannot_be_written_is_named_and_costs_nothing_else() {
    let project = Project::with(&[("my share.c", DIVIDES), ("folder/kept", "")]);
    for bad in ["absent/report", "folder", "my share.c", "/dev/full"] {
        for option in ["--html", "--witness", "--sarif"] {
            let other = if option == "--sarif" { "--html=other" } else { "--sarif=other" };
            let answer = verify(&project, &["--property=no-overflow", option, bad, other]);
            assert!(
                answer.status == 2 && answer.last_line().starts_with("VIOLATION: "),
                "{}",
                answer.stdout
            );
            assert!(
                answer.stderr.starts_with(&format!("error: cannot write {bad}: ")),
                "{}",
                answer.stderr
            );
            assert_eq!(names(&project), ["folder", "kept", "my share.c", "other"]);
            fs::remove_file(project.0.path().join("other")).unwrap();
        }
    }
    assert_eq!(project.read("my share.c"), DIVIDES);
}

#[test]
fn completions_and_man_pages_know_the_options() {
    let project = Project::with(&[]);
    for shell in ["bash", "zsh", "fish"] {
        assert!(project.run("completions", &[shell]).stdout.contains("emit-test"));
    }
    assert_eq!(project.run("man", &["man1"]).status, 0);
    assert!(
        project.read("man1/allpaths.1").contains("merge")
            && project.read("man1/allpaths-verify.1").contains("shard")
    );
}

#[test]
fn two_reports_to_one_file_are_refused_before_any_work() {
    let project = Project::with(&[("folder/other", "")]);
    let answer = project.verify(&["absent.c", "--sarif", "out", "--html", "folder/../out"]);
    assert_eq!(
        (answer.status, &*answer.stderr),
        (2, "error: --sarif and --html would both write folder/../out\n")
    );
}
