//! `allpaths debug`, as its users drive it. The test of `--dap` needs node, and is in `dap/`.

mod facts;
mod round_trip;
mod terminal;
mod transcripts;

use std::{
    io::Write,
    path::Path,
    process::{Command, Output, Stdio},
};

const SESSIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/debug/sessions");
const PROMPT: &str = "(allpaths)";

fn debug_in(folder: &Path, arguments: &str, commands: impl AsRef<[u8]>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_allpaths"));
    command.current_dir(folder).arg("debug").args(arguments.split_whitespace());
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(commands.as_ref()).unwrap();
    child.wait_with_output().unwrap()
}

/// What the debugger says at the start, and then to each command.
fn answers_in(folder: &Path, arguments: &str, commands: impl AsRef<[u8]>) -> Vec<String> {
    let output = debug_in(folder, arguments, commands);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = format!("\n{}", String::from_utf8(output.stdout).unwrap());
    text.split(PROMPT).map(|answer| answer.split_once('\n').unwrap().1.to_owned()).collect()
}

fn answers(arguments: &str, commands: impl AsRef<[u8]>) -> Vec<String> {
    answers_in(Path::new(SESSIONS), arguments, commands)
}

/// An answer without what it says of the way there.
fn state(answer: &str) -> &str {
    let is_header =
        |at: &usize| answer[*at..].lines().nth(2).is_some_and(|line| line.starts_with("phase:"));
    let mut starts = [0].into_iter().chain(answer.match_indices('\n').map(|(at, _)| at + 1));
    &answer[starts.find(is_header).unwrap_or_else(|| panic!("no state in {answer}"))..]
}

#[test]
fn back_shows_every_earlier_state_again_across_calls_splits_and_ends() {
    for program in
        ["calls.c --entry spread", "heap.c", "loop.c", "Account.java --entry Account.drain"]
    {
        let forward = answers(program, "step\n".repeat(200));
        let steps = forward.iter().rposition(|answer| !answer.starts_with("error")).unwrap();
        assert!(steps > 5 && steps < 200, "{program} takes {steps} steps");
        let all = answers(
            program,
            ["step\n", "back\n", "step\n"].map(|command| command.repeat(steps)).concat(),
        );
        for step in 0..steps {
            assert_eq!(
                state(&all[2 * steps - step]),
                state(&forward[step]),
                "{program}, back at {step}"
            );
            assert_eq!(all[2 * steps + 1 + step], forward[step + 1], "{program}, again at {step}");
        }
    }
}

#[test]
fn back_reaches_steps_whose_checkpoints_are_gone() {
    let all = answers("endless.c", "step 1001\nstep 20000\nback 20000\n");
    assert_eq!(all[3], all[1]);
    assert_ne!(all[2], all[1]);
}

#[test]
fn mistakes_get_a_message_and_change_nothing() {
    let deep = format!("print {}1", "(".repeat(5000));
    let mistakes: &[&[u8]] = &[
        b"stpe",
        b"step -1",
        b"step 0",
        b"state now",
        b"pa",
        b"print",
        b"print nothing",
        b"print high +",
        b"print r.mid",
        b"print high = 1",
        b"print *high",
        b"print *out",
        b"print 1 / high",
        b"print f(1)",
        b"print $9",
        b"print 09",
        b"print 'ab'",
        b"print (nothing)high",
        b"print r + 1",
        b"print \xff\x1b",
        b"verify",
        b"verify r",
        b"assume 0",
        b"assume high != high",
        b"break 999",
        b"break nowhere",
        b"break other.c:3",
        b"break 8 if (",
        b"watch nothing",
        b"delete 7",
        b"path 7",
        b"up",
        b"down",
        b"help me",
        deep.as_bytes(),
    ];
    let commands = [b"step 2\n", &mistakes.join(&b'\n')[..], b"\nstate\nbreak"].concat();
    let all = answers("pick.c --entry pick", commands);
    for (mistake, answer) in mistakes.iter().zip(&all[2..]) {
        assert!(
            answer.starts_with("error: ") && answer.lines().count() == 1,
            "{}: {answer}",
            mistake.escape_ascii()
        );
    }
    assert_eq!(all[2 + mistakes.len()..], [&all[1], "There is no breakpoint.\n"]);
}

#[test]
fn all_prints_what_stepping_shows() {
    let stepped = answers("calls.c --entry spread", "step\n".repeat(200));
    let states: String =
        stepped.into_iter().filter(|answer| !answer.starts_with("error")).collect();
    assert_eq!(answers("calls.c --entry spread --all", ""), [states]);
}

#[test]
fn files_and_commands_as_windows_saves_them_read_the_same() {
    for (file, entry) in [("pick.c", "pick"), ("Account.java", "Account.drain")] {
        let (folder, arguments) = (tempfile::tempdir().unwrap(), format!("{file} --entry {entry}"));
        let source =
            std::fs::read_to_string(Path::new(SESSIONS).join(file)).unwrap().replace('\n', "\r\n");
        let mark = if file.ends_with(".c") { "\u{feff}" } else { "" };
        std::fs::write(folder.path().join(file), format!("{mark}{source}")).unwrap();
        let saved = answers_in(folder.path(), &arguments, "\u{feff}step\r\n\r\nnext\r\n");
        assert_eq!(saved, answers(&arguments, "step\n\nnext"));
    }
}

#[test]
fn a_lone_carriage_return_ends_a_line_of_java() {
    let (folder, arguments) = (tempfile::tempdir().unwrap(), "Account.java --entry Account.drain");
    let source = std::fs::read_to_string(Path::new(SESSIONS).join("Account.java")).unwrap();
    std::fs::write(folder.path().join("Account.java"), source.replace('\n', "\r")).unwrap();
    assert_eq!(
        answers_in(folder.path(), arguments, "step\nnext"),
        answers(arguments, "step\nnext")
    );
}

#[test]
fn a_class_without_its_source_shows_bytecode() {
    let folder = tempfile::tempdir().unwrap();
    let mut javac = Command::new("javac");
    javac.args(["-g:none", "-d"]).arg(folder.path()).arg(Path::new(SESSIONS).join("Account.java"));
    assert!(javac.status().unwrap().success());
    let all =
        answers_in(folder.path(), "Account.class --entry Account.drain", "next\nnext\ncontinue");
    assert!(all[0].contains("-->        0: new Account"), "{}", all[0]);
    assert!(all[0].contains(": invokespecial Account.<init>"), "{}", all[0]);
    assert!(all[0].contains("(arg1, π)"), "{}", all[0]);
    assert!(all[1].contains("-->") && all[1] != all[0], "{}", all[1]);
    assert!(all[3].contains("VIOLATION: exception"), "{}", all[3]);
}

#[test]
fn at_violation_gives_the_verdict_if_there_is_no_violation() {
    let output = debug_in(Path::new(SESSIONS), "pick.c --entry pick --at-violation", "");
    assert!(output.status.success() && output.stdout.ends_with(b"SAFE\n"), "{output:?}");
}

#[test]
fn bad_input_is_status_2_with_its_cause() {
    for (arguments, cause) in [("absent.c", "absent.c"), ("pick.c", "--entry"), ("", "INPUT")] {
        let output = debug_in(Path::new(SESSIONS), arguments, "");
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}
