//! Reports an outcome, to people and to programs.

mod advice;
pub mod html;
mod junit;
mod sarif;
mod text;

pub use text::text;

use crate::{
    BAD_INPUT,
    outcome::{Outcome, Verdict},
    save::save,
    streams::{print, tell},
};
use anyhow::Result;
use std::{path::PathBuf, process::ExitCode};

/// The reports that need nothing but an outcome.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Formats {
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,

    /// Write the violations as SARIF 2.1.0, for code scanning
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,

    /// Write the verdict of each test, function or harness as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit_xml: Option<PathBuf>,

    /// Exit with 0 if the verdict is UNKNOWN, to hunt for bugs in CI
    #[arg(long)]
    pub allow_unknown: bool,
}

impl Formats {
    /// Prints the verdict, and then writes each report that it can. `others` are the results of
    /// writing further ones.
    pub fn deliver(
        &self,
        outcome: &Outcome,
        others: impl IntoIterator<Item = Result<()>>,
    ) -> Result<ExitCode> {
        let printed = print(if self.json { outcome.to_json() } else { text(outcome) }.as_bytes());
        let sarif = self.sarif.iter().map(|path| save(path, &sarif::sarif(outcome)));
        let junit =
            self.junit_xml.iter().map(|path| save(path, &junit::xml(outcome, self.allow_unknown)));
        let reports = sarif.chain(junit).chain(others);
        let errors = [printed].into_iter().chain(reports).filter_map(Result::err);
        let failures = errors.map(|error| tell(&format!("error: {error:#}"))).count();
        Ok(ExitCode::from(if failures > 0 { BAD_INPUT } else { self.exit_status(outcome) }))
    }

    fn exit_status(&self, outcome: &Outcome) -> u8 {
        if outcome.harnesses.iter().any(|harness| harness.error.is_some()) {
            return BAD_INPUT;
        }
        match outcome.verdict {
            Verdict::Safe => 0,
            Verdict::Violation => 1,
            Verdict::Unknown if self.allow_unknown => 0,
            Verdict::Unknown => 3,
        }
    }
}
