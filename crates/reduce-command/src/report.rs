//! All that the command prints: the live line, diffs, the summary and errors.

use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

use crate::candidate::Text;
use crate::files::Files;
use crate::runner::{Outcome, Test, Verdict};

const JSON_VERSION: u32 = 1;
/// After this long a diff settles for being correct rather than short.
const DIFF_EFFORT: Duration = Duration::from_millis(200);

/// Why the reduction ended.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Completion {
    OneMinimal,
    BudgetExhausted,
    Interrupted,
    NotInteresting,
}

impl Completion {
    pub(crate) fn exit_status(self) -> ExitCode {
        ExitCode::from(match self {
            Self::OneMinimal | Self::BudgetExhausted => 0,
            Self::NotInteresting => 1,
            Self::Interrupted => 130,
        })
    }
}

pub(crate) fn exit_status(result: Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        note(format_args!("error: {error:#}"));
        ExitCode::from(2)
    })
}

/// Prints a line on standard error, if there still is one.
pub(crate) fn note(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&line.to_string()));
}

/// A reader that has gone, as `head` does, is no reason to stop or to fail.
fn print(out: &mut dyn Write, text: &str) -> io::Result<()> {
    out.write_all(text.as_bytes()).or_else(|error| {
        if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) }
    })
}

/// The figures of the reduction so far.
#[derive(Serialize)]
pub(crate) struct Tally {
    files: Vec<FileSizes>,
    pub(crate) attempts: u64,
    reductions: u64,
    pub(crate) cache_hits: u64,
    pub(crate) timeouts: u64,
    pub(crate) test_runs: u64,
    #[serde(skip)]
    start: Instant,
}

#[derive(Serialize)]
struct FileSizes {
    path: String,
    original_bytes: usize,
    bytes: usize,
}

#[derive(Serialize)]
struct Summary<'a> {
    version: u32,
    completion: Completion,
    #[serde(flatten)]
    tally: &'a Tally,
    seconds: f64,
    own_cpu_seconds: f64,
}

impl Tally {
    pub(crate) fn new(files: &Files, texts: &[Text]) -> Self {
        let sizes = |(path, text): (&Path, &Text)| FileSizes {
            path: path.display().to_string(),
            original_bytes: text.len(),
            bytes: text.len(),
        };
        let files = files.paths().zip(texts).map(sizes).collect();
        Self {
            files,
            attempts: 0,
            reductions: 0,
            cache_hits: 0,
            timeouts: 0,
            test_runs: 0,
            start: Instant::now(),
        }
    }

    pub(crate) fn record_reduction(&mut self, file: usize, bytes: usize) {
        self.reductions += 1;
        self.files[file].bytes = bytes;
    }

    pub(crate) fn print(&self, completion: Completion, json: bool) -> Result<()> {
        let seconds = self.start.elapsed().as_secs_f64();
        let text = if json {
            let own_cpu_seconds =
                Duration::try_from(clock_gettime(ClockId::ProcessCPUTime))?.as_secs_f64();
            let summary = Summary {
                version: JSON_VERSION,
                completion,
                tally: self,
                seconds,
                own_cpu_seconds,
            };
            serde_json::to_string(&summary)? + "\n"
        } else {
            self.in_words(completion, seconds)
        };
        print(&mut io::stdout(), &text).context("cannot print the summary")
    }

    fn in_words(&self, completion: Completion, seconds: f64) -> String {
        let ending = match completion {
            Completion::OneMinimal if self.files.iter().all(|file| file.bytes == 0) => {
                "Done, but nothing is left. Does the test read the candidate in its own folder?"
            }
            Completion::OneMinimal => "Done: no single byte can go.",
            Completion::BudgetExhausted => "Stopped at --max-attempts; run again to go on.",
            Completion::Interrupted => "Interrupted; run again to go on.",
            Completion::NotInteresting => return String::new(),
        };
        let sizes = |file: &FileSizes| {
            format!(
                "{}: {} -> {} bytes\n",
                printable(&file.path),
                count(file.original_bytes),
                count(file.bytes)
            )
        };
        let sizes: String = self.files.iter().map(sizes).collect();
        let [attempts, accepted, timeouts, cached] =
            [self.attempts, self.reductions, self.timeouts, self.cache_hits].map(HumanCount);
        let answers = format!("{accepted} accepted, {timeouts} timed out");
        format!(
            "{sizes}{attempts} tests in {seconds:.1} s ({answers}), {cached} saved by the \
             cache\n{ending}\n"
        )
    }
}

/// The live line, drawn on a terminal only and cleared on drop.
pub(crate) struct Progress(ProgressBar);

impl Progress {
    pub(crate) fn new() -> Self {
        let style =
            ProgressStyle::with_template("[{elapsed}] {wide_msg}").expect("the template is valid");
        Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }

    pub(crate) fn show(&self, tally: &Tally, activity: &str) {
        if self.0.is_hidden() {
            return;
        }
        let bytes = count(tally.files.iter().map(|file| file.bytes).sum());
        let original = count(tally.files.iter().map(|file| file.original_bytes).sum());
        let (tests, rate) = (
            HumanCount(tally.attempts),
            tally.attempts as f64 / tally.start.elapsed().as_secs_f64(),
        );
        self.0.set_message(format!(
            "{bytes} of {original} bytes, {tests} tests, {rate:.1}/s: {activity}"
        ));
    }

    /// Takes the line off the screen while `print` runs.
    pub(crate) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

/// Prints on standard output, unless the JSON summary has that to itself.
pub(crate) fn diff(path: &Path, before: &[u8], after: &[u8], json: bool) -> Result<()> {
    let [before, after] = [before, after].map(String::from_utf8_lossy);
    let name = path.display().to_string();
    let diff =
        similar::TextDiff::configure().timeout(DIFF_EFFORT).diff_lines(&before[..], &after[..]);
    let text = printable(&diff.unified_diff().header(&name, &name).to_string());
    let out: &mut dyn Write = if json { &mut io::stderr() } else { &mut io::stdout() };
    print(out, &text).context("cannot print the diff")
}

pub(crate) fn not_interesting(outcome: &Outcome, timeout: Duration, test: &Test, files: &Files) {
    let cause = match outcome.verdict {
        Verdict::Boring(Some(status)) => format!(": the test ended with {status}"),
        Verdict::Stopped => format!(": the test did not end within {timeout:?} (see --timeout)"),
        Verdict::Boring(None) | Verdict::Interesting => String::new(),
    };
    note(format_args!("error: the original is not interesting{cause}"));
    if !outcome.output.is_empty() {
        note(format_args!(
            "\nThe test's output:\n{}",
            String::from_utf8_lossy(outcome.output.trim_ascii_end())
        ));
    }
    if let Test::Script(script) = test {
        let absolute =
            |path: &Path| quote(std::path::absolute(path).as_deref().unwrap_or(path).as_os_str());
        let copies: Vec<_> = files.paths().map(absolute).collect();
        let names: Vec<_> = files
            .paths()
            .filter_map(Path::file_name)
            .map(|name| format!("\"$PWD\"/{}", quote(name)))
            .collect();
        let words: Vec<_> = script.words().iter().map(|word| quote(word)).collect();
        note(
            "\nThe test runs in an empty folder with only the files to reduce, and must exit with \
             0. To rerun it:",
        );
        let (copies, words, stdin) = (copies.join(" "), words.join(" "), &names[0]);
        note(format_args!(
            "  (cd \"$(mktemp -d)\" && cp {copies} . && {words} {} <{stdin}; echo $?)",
            names.join(" ")
        ));
    }
}

/// `word` as a shell reads it back.
pub(crate) fn quote(word: &OsStr) -> String {
    let quoted = shlex::bytes::try_quote(word.as_bytes()).expect("arguments and paths hold no NUL");
    String::from_utf8_lossy(&quoted).into_owned()
}

/// Escapes the characters that would drive a terminal.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for char in text.replace("\r\n", "\n").chars() {
        if char.is_control() && !matches!(char, '\n' | '\t') {
            shown.extend(char.escape_default());
        } else {
            shown.push(char);
        }
    }
    shown
}

fn count(bytes: usize) -> HumanCount {
    HumanCount(bytes as u64)
}
