//! The public Rust interface. Its types are its own, so that the engine's can change.

use crate::{
    inputs::Inputs,
    limits::Limits,
    outcome::{self, Outcome},
    property, report,
    request::Request,
    task, verification,
};
use std::{fmt, num::NonZeroUsize, path::PathBuf, time::Duration};

/// A program to verify, and how. Each method stands for the option of `allpaths verify` that it
/// names.
#[derive(Clone, Debug)]
#[must_use]
pub struct Verification {
    inputs: Inputs,
    property: Option<String>,
    limits: Limits,
}

impl Verification {
    /// The inputs are the files of one program, folders of them, or an SV-COMP task.
    pub fn new(inputs: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let inputs =
            Inputs { paths: inputs.into_iter().map(Into::into).collect(), ..Inputs::default() };
        Verification { inputs, property: None, limits: Limits::quiet(Duration::from_secs(60)) }
    }

    /// `--entry`: the function or `Class.method` to start at. Its parameters become inputs.
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.inputs.entry = Some(name.into());
        self
    }

    /// `--property`: check only this SV-COMP property, given by name or as a `.prp` file.
    pub fn property(mut self, property: impl Into<String>) -> Self {
        self.property = Some(property.into());
        self
    }

    /// `-I`: adds a folder of headers.
    pub fn include(mut self, folder: impl Into<PathBuf>) -> Self {
        self.inputs.include_dirs.push(folder.into());
        self
    }

    /// `-D`: adds a macro, as `NAME` or `NAME=VALUE`.
    pub fn define(mut self, definition: impl Into<String>) -> Self {
        self.inputs.defines.push(definition.into());
        self
    }

    /// `--classpath`: adds a jar or a folder of classes.
    pub fn classpath(mut self, entry: impl Into<PathBuf>) -> Self {
        self.inputs.classpath.push(entry.into());
        self
    }

    /// `--timeout`: wall time, 60 s by default.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.limits.timeout = timeout;
        self
    }

    /// `--memory`: the resident memory of the whole process and its javac, half of the machine's by
    /// default.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// `--jobs`: threads, all cores by default.
    pub fn jobs(mut self, threads: NonZeroUsize) -> Self {
        self.limits.jobs = Some(threads);
        self
    }

    /// Blocks until there is a verdict or a limit is reached, and prints nothing.
    ///
    /// The threads free their states in the background. Java classes stay in memory until the
    /// process ends.
    ///
    /// # Errors
    ///
    /// If the program cannot be read, or an option does not fit it.
    pub fn run(&self) -> Result<Report, Error> {
        let mut inputs = self.inputs.clone();
        inputs.property =
            self.property.as_deref().map(property::parse_property).transpose().map_err(Error)?;
        let outcome = task::expand(&mut inputs)
            .and_then(|()| verification::run(&Request::new(inputs, self.limits.clone())));
        outcome.map(Report).map_err(|error| Error(format!("{error:#}")))
    }
}

/// What a verification found. It displays as the command's text.
#[derive(Debug)]
pub struct Report(Outcome);

impl Report {
    /// What the command's last line says.
    pub fn verdict(&self) -> Verdict {
        match self.0.verdict {
            outcome::Verdict::Safe => Verdict::Safe,
            outcome::Verdict::Violation => {
                let first = &self.0.violations[0];
                Verdict::Violation(Violation {
                    kind: first.kind.clone(),
                    message: first.message.clone(),
                    file: first.location.file.clone(),
                    line: first.location.line,
                })
            }
            outcome::Verdict::Unknown => Verdict::Unknown(self.0.reasons[0].message.clone()),
        }
    }

    /// What the verdict takes for granted, as sentences.
    pub fn assumptions(&self) -> &[String] {
        &self.0.assumptions
    }

    /// What `--json` prints, which has the call stack, the inputs and the invariants too.
    pub fn json(&self) -> String {
        self.0.to_json()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&report::text(&self.0))
    }
}

/// The answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No execution violates the property.
    Safe,
    /// A concrete run has shown this.
    Violation(Violation),
    /// Neither could be shown, for this reason.
    Unknown(String),
}

/// What went wrong, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// Such as `assertion` or `out-of-bounds`.
    pub kind: String,
    /// In the program's terms.
    pub message: String,
    /// As the inputs name it.
    pub file: PathBuf,
    /// Counts from 1, and is 0 if it is not known.
    pub line: u32,
}

/// Bad input. The message names the file, the place and the cause.
#[derive(Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
