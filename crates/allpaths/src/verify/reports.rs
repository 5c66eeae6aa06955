//! The reports that `verify` can write. Some of them read the program again.

use crate::{
    emit,
    outcome::Outcome,
    report::{Formats, html},
    request::Request,
    save::{ensure_distinct, save},
    witness,
};
use anyhow::{Context, Result};
use std::{path::PathBuf, process::ExitCode};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    #[command(flatten)]
    pub formats: Formats,

    /// Write a page with the source, the paths and the counterexample. Uses one thread
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// Write an SV-COMP witness
    #[arg(long, value_name = "FILE")]
    pub witness: Option<PathBuf>,

    /// Write a test into DIR that shows the violation without allpaths
    #[arg(long, value_name = "DIR")]
    emit_test: Option<PathBuf>,
}

impl Reports {
    pub fn only_json() -> Reports {
        Reports { formats: Formats { json: true, ..Formats::default() }, ..Reports::default() }
    }

    pub fn needs_one_program(&self, is_for_all_functions: bool) -> bool {
        self.html.is_some()
            || self.witness.is_some()
            || self.emit_test.is_some() && !is_for_all_functions
    }

    pub fn ensure_distinct(&self) -> Result<()> {
        ensure_distinct(&[
            ("--sarif", &self.formats.sarif),
            ("--junit-xml", &self.formats.junit_xml),
            ("--html", &self.html),
            ("--witness", &self.witness),
            ("--emit-test", &self.emit_test),
        ])
    }

    pub fn deliver(&self, mut outcome: Outcome, request: &Request) -> Result<ExitCode> {
        // The tests come first, since the verdict is printed with their commands.
        let tests = self.emit_test.as_ref().map(|folder| {
            let evidence = &outcome.evidence;
            let found = if outcome.functions.is_empty() {
                &evidence.counterexamples
            } else {
                &evidence.client_counterexamples
            };
            outcome.tests = emit::write_tests(found, &request.inputs, folder)?;
            Ok(())
        });
        let page = self.html.iter().map(|path| {
            let page = html::page(&outcome, &request.inputs);
            save(path, &page.with_context(|| format!("cannot write {}", path.display()))?)
        });
        let witness = self.witness.iter().map(|path| witness::write(path, &outcome, request));
        self.formats.deliver(&outcome, tests.into_iter().chain(page).chain(witness))
    }
}
