//! Whole sessions, in `sessions/*.txt` and in the docs. Adding a test is adding a file.
//!
//! A transcript starts with `$ allpaths debug ARGUMENTS`, and its commands are those after its
//! prompts. Setting `UPDATE_TRANSCRIPTS` writes what the debugger says now into the files.

use crate::{PROMPT, SESSIONS, debug_in};
use std::{fs, path::Path};

const START: &str = "$ allpaths debug ";

fn replayed(folder: &Path, transcript: &str) -> String {
    let first = transcript.lines().next().unwrap();
    let commands: String = transcript
        .lines()
        .filter_map(|line| Some(format!("{}\n", line.strip_prefix(PROMPT)?)))
        .collect();
    let output = debug_in(folder, first.strip_prefix(START).unwrap(), commands);
    assert!(output.status.success(), "{first}: {}", String::from_utf8_lossy(&output.stderr));
    format!("{first}\n{}\n", String::from_utf8(output.stdout).unwrap().trim_end())
}

fn compare(file: &Path, actual: &str) {
    if std::env::var_os("UPDATE_TRANSCRIPTS").is_some() {
        fs::write(file, actual).unwrap();
    }
    let expected = fs::read_to_string(file).unwrap();
    for (line, (actual, expected)) in (1..).zip(actual.lines().zip(expected.lines())) {
        assert_eq!(actual, expected, "at {}:{line}", file.display());
    }
    assert_eq!(actual, expected, "at the end of {}", file.display());
}

#[test]
fn sessions_go_as_recorded() {
    let files = fs::read_dir(SESSIONS).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> =
        files.filter(|file| file.extension().is_some_and(|extension| extension == "txt")).collect();
    assert!(!files.is_empty());
    for file in files {
        compare(&file, &replayed(Path::new(SESSIONS), &fs::read_to_string(&file).unwrap()));
    }
}

/// A block of C names its file in a comment on its first line. A `console` block without a `$` line
/// goes on with the session before it.
#[test]
fn the_tutorial_is_true() {
    let (file, folder) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/tutorial.md"),
        tempfile::tempdir().unwrap(),
    );
    let mut pieces: Vec<_> =
        fs::read_to_string(&file).unwrap().split("```").map(str::to_owned).collect();
    let mut session = String::new();
    for block in pieces.iter_mut().skip(1).step_by(2) {
        if let Some(source) = block.strip_prefix("c\n") {
            fs::write(
                folder.path().join(source.lines().next().unwrap().trim_start_matches("// ")),
                source,
            )
            .unwrap();
        } else if let Some(part) = block.strip_prefix("console\n") {
            let earlier = if part.starts_with(START) { "" } else { &session };
            let whole = replayed(folder.path(), &format!("{earlier}{part}"));
            *block = format!("console\n{}", whole[earlier.len()..].trim_start());
            session = whole;
        }
    }
    assert!(!session.is_empty());
    compare(&file, &pieces.join("```"));
}
