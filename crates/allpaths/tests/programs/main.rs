//! Verifies every program in this folder: a C file, or a folder with a `Main.java`. Adding a test
//! is adding a file.
//!
//! Its first line is `// expect: safe`, `// expect: violation KIND` or
//! `// expect: unknown WORDS OF THE REASON`. A line `// flags: ...` adds options. A line that ends
//! in `// here` is where the violation must be. A line `// no native replay: WHY` marks a violation
//! that no native run shows. None under `contracts/` has one. On each violation,
//! `debug --at-violation` must agree.
//! A line `// needs: TECHNIQUE ...` says that there is no proof without any one of those.

mod replay;

use libtest_mimic::{Arguments, Failed, Trial};
use std::{
    path::{Path, PathBuf},
    process::Command,
};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
const BUDGET: &str = "--budget=400";

#[derive(Clone)]
struct Program {
    name: String,
    input: PathBuf,
    expected: String,
    flags: Vec<String>,
    needed_techniques: Vec<String>,
    marked_line: Option<usize>,
    replays_natively: bool,
}

fn main() {
    let files = walkdir::WalkDir::new(ROOT)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let programs: Vec<_> = files.filter_map(|file| Program::read(&file)).collect();
    let replays = replay::trials(&programs);
    let trials = programs
        .into_iter()
        .map(|program| Trial::test(program.name.clone(), move || program.check()));
    libtest_mimic::run(&Arguments::from_args(), trials.chain(replays).collect()).exit();
}

impl Program {
    fn read(file: &Path) -> Option<Program> {
        let input = if file.ends_with("Main.java") {
            file.parent()?
        } else {
            file.extension().filter(|e| *e == "c" || *e == "x").and(Some(file))?
        };
        let source = String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
        let words_after = |start: &str| {
            let lines = source.lines().filter_map(|line| line.strip_prefix(start));
            lines.flat_map(str::split_whitespace).map(String::from).collect()
        };
        Some(Program {
            name: input.strip_prefix(ROOT).unwrap().display().to_string(),
            input: input.to_owned(),
            expected: source.lines().next()?.strip_prefix("// expect: ")?.trim().to_owned(),
            flags: words_after("// flags:"),
            needed_techniques: words_after("// needs:"),
            marked_line: source
                .lines()
                .position(|line| line.trim_end().ends_with("// here"))
                .map(|index| index + 1),
            replays_natively: !source.lines().any(|line| line.starts_with("// no native replay: ")),
        })
    }

    fn allpaths(&self, command: &str) -> Command {
        // Only `verify` has searches to switch off.
        let flags =
            self.flags.iter().filter(|flag| command == "verify" || !flag.starts_with("--without="));
        let mut allpaths = Command::new(env!("CARGO_BIN_EXE_allpaths"));
        allpaths
            .current_dir(self.input.parent().unwrap())
            .arg(command)
            .arg(&self.input)
            .args(flags);
        allpaths
    }

    fn check(&self) -> Result<(), Failed> {
        let output = self.allpaths("verify").output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let last = text.lines().last().unwrap_or_default();
        let (verdict, detail) = self.expected.split_once(' ').unwrap_or((&self.expected, ""));
        let is_right = match (verdict, output.status.code()) {
            ("safe", Some(0)) => last == "SAFE",
            ("violation", Some(1)) => {
                last.starts_with(&format!("VIOLATION: {detail}"))
                    && self.marked_line.is_none_or(|line| last.ends_with(&format!(":{line}")))
            }
            ("unknown", Some(3)) => last.starts_with("UNKNOWN: ") && last.contains(detail),
            _ => false,
        };
        if !is_right {
            let errors = String::from_utf8_lossy(&output.stderr);
            return Err(format!("expected {}, but got:\n{text}{errors}", self.expected).into());
        }
        if verdict == "violation" { self.check_debugger(last) } else { self.check_needs() }
    }

    /// The work is counted, and enough for the proof when nothing is switched off.
    fn check_needs(&self) -> Result<(), Failed> {
        if self.needed_techniques.is_empty() {
            return Ok(());
        }
        let status = |without: Option<&String>| {
            let mut verify = self.allpaths("verify");
            verify.args(["--jobs=1", BUDGET]).args(without.map(|name| format!("--without={name}")));
            verify.output().map(|output| output.status.code())
        };
        if status(None)? != Some(0) {
            return Err(format!("there is no proof within {BUDGET}").into());
        }
        for technique in &self.needed_techniques {
            if status(Some(technique))? != Some(3) {
                return Err(format!("it is settled without {technique}").into());
            }
        }
        Ok(())
    }

    /// The debugger opens on the line of the verdict, and names the same violation.
    fn check_debugger(&self, verdict: &str) -> Result<(), Failed> {
        let output = self.allpaths("debug").arg("--at-violation").output()?;
        let text = String::from_utf8_lossy(&output.stdout);
        let (kind, place) = verdict.split_once(" at ").ok_or("the verdict has no place")?;
        let place = place.rsplit('/').next().unwrap_or(place);
        let is_there = text.lines().any(|line| {
            line.starts_with("path 1, step ") && line.ends_with(&format!(" at {place}"))
        });
        if is_there && text.contains(&format!("{kind} at {place}:")) {
            return Ok(());
        }
        Err(format!(
            "{verdict}, but the debugger says:\n{text}{}",
            String::from_utf8_lossy(&output.stderr)
        )
        .into())
    }
}
