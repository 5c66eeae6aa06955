//! Reports an outcome, to people and to programs.

pub mod html;
mod json;
mod outcome;
mod read;
mod sarif;
mod save;
mod streams;
mod text;
pub mod values;

pub use json::json;
pub use outcome::{Outcome, Verified, gap, panicked};
pub use read::{ReadError, read, read_findings};
pub use save::{ensure_distinct, save};
pub use streams::{print, tell};
pub use text::text;

use crate::BAD_INPUT;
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
}

impl Formats {
    /// Prints the verdict, and then writes each report that it can. `others` are the results of
    /// writing further ones.
    pub fn deliver(
        &self,
        outcome: &Outcome,
        others: impl IntoIterator<Item = Result<()>>,
    ) -> Result<ExitCode> {
        let printed = print(if self.json { json(outcome) } else { text(outcome) }.as_bytes());
        let sarif = self.sarif.iter().map(|path| save(path, &sarif::sarif(outcome)));
        let errors = [printed].into_iter().chain(sarif).chain(others).filter_map(Result::err);
        let failures = errors.map(|error| tell(&format!("error: {error:#}"))).count();
        Ok(if failures > 0 { ExitCode::from(BAD_INPUT) } else { outcome.exit_status() })
    }
}
