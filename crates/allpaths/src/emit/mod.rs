//! `--emit-test`: writes what reproduces a violation without allpaths.
//!
//! A run is decided by its inputs, so a test is a table of them and a little code that hands them
//! out in order. The code is a template in the program's language, and the real compiler and its
//! checkers do the rest.

mod c;
mod case;
mod java;
mod shell;
mod tape;

use crate::{
    inputs::Inputs,
    load::{self, SourceLanguage},
    outcome::Test,
};
use allpaths_machine::Counterexample;
use anyhow::{Context, Result, ensure};
use case::Case;
use std::path::Path;

/// Writes a test for each violation: into `folder` if there is one, and else into `folder/1` and so
/// on.
pub fn write_tests(
    violations: &[Counterexample],
    inputs: &Inputs,
    folder: &Path,
) -> Result<Vec<Test>> {
    if violations.is_empty() {
        return Ok(Vec::new());
    }
    ensure!(
        !inputs.cbmc.is_on,
        "--emit-test cannot replay a harness for CBMC: gcc does not read it"
    );
    let (language, files) = load::identify(inputs)?;
    let write = |(found, number): (_, u32)| {
        let folder =
            if violations.len() == 1 { folder.to_owned() } else { folder.join(number.to_string()) };
        let case = Case { found, inputs, files: &files, folder: &shell::operand(&folder) };
        let test = if language == SourceLanguage::C { c::write(&case) } else { java::write(&case) };
        test.with_context(|| format!("cannot write a test into {}", folder.display()))
    };
    violations.iter().zip(1..).map(write).collect()
}
