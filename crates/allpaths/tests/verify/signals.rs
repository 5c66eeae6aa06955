//! SIGTERM and SIGHUP end a run as Ctrl-C does.

use crate::Project;
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use std::{
    process::{Command, Stdio},
    time::Duration,
};

/// Stands in for a JDK's compiler that takes long, and tells its process's id.
const SLOW_JAVAC: &str =
    "#!/bin/sh\necho $$ > \"$STARTED.part\"; mv \"$STARTED.part\" \"$STARTED\"; exec sleep 600";

/// A project whose JDK is this machine's, but for its compiler.
fn waiting_for_javac() -> Project {
    let harnesses = "version = 1\ninputs = 'Main.java'\n[harness.first]\n[harness.second]";
    let project = Project::with(&[
        ("allpaths.toml", harnesses),
        ("Main.java", "class Main {}"),
        ("javac", SLOW_JAVAC),
    ]);
    let script = r#"home=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}
        mkdir -p jdk/bin && ln -s "$home/lib" "$home/release" jdk && install javac jdk/bin"#;
    assert!(
        Command::new("sh").args(["-c", script]).current_dir(&project.0).status().unwrap().success()
    );
    project
}

#[test]
fn the_reports_are_written_and_the_children_ended() {
    for (signal, input) in [
        (Signal::TERM, "Main.java"),
        (Signal::HUP, "allpaths.toml"),
        (Signal::INT, "allpaths.toml"),
    ] {
        let project = waiting_for_javac();
        let (started, mut command) = (project.0.path().join("started"), Command::new("env"));
        // The tests may run under `nohup`.
        command.args(["--default-signal", env!("CARGO_BIN_EXE_allpaths"), "verify", input]);
        command
            .args(["--java-home=jdk", "--sarif=out.sarif"])
            .current_dir(&project.0)
            .stdout(Stdio::piped());
        let mut child = command
            .env("STARTED", &started)
            .env("XDG_CACHE_HOME", project.0.path())
            .spawn()
            .unwrap();
        while !started.exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(10));
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.code() == Some(3) && output.stdout.ends_with(b"interrupted\n"),
            "{output:?}"
        );
        assert!(project.read("out.sarif").contains("interrupted"));
        let javac = Pid::from_raw(project.read("started").trim().parse().unwrap()).unwrap();
        let is_zombie = || {
            std::fs::read_to_string(format!("/proc/{javac}/stat"))
                .is_ok_and(|it| it.contains(") Z"))
        };
        assert!(is_zombie() || test_kill_process(javac).is_err());
    }
}
