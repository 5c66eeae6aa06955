//! `allpaths import`: prints an `allpaths.toml` for the proofs of another tool.

mod makefile;
mod proof;
mod table;

use crate::streams;
use anyhow::{Context, Result, ensure};
use makefile::Variables;
use proof::{Folders, Imported};
use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

/// Print an allpaths.toml for the proofs of another tool
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    tool: Tool,
}

#[derive(Clone, Debug, clap::Subcommand)]
enum Tool {
    /// Proofs in the layout of CBMC's starter kit: a folder with a Makefile for each
    Cbmc {
        /// The folder that holds the proofs, or one proof
        #[arg(value_name = "PROOFS_DIR")]
        folder: PathBuf,
    },
}

pub fn run(Args { tool: Tool::Cbmc { folder } }: Args) -> Result<ExitCode> {
    let mut folders = Vec::new();
    find_makefiles(&folder, &mut folders)?;
    // The project's file is expected in the current folder, unless all its paths are absolute.
    let base = folder.is_relative().then(std::env::current_dir).transpose()?;
    let (mut harnesses, mut left_out) = (Vec::new(), Vec::new());
    for own in &folders {
        let makefile = own.join("Makefile");
        let unreadable = || format!("cannot read {}", makefile.display());
        let variables = Variables::read(own, proof::VARIABLES).with_context(unreadable)?;
        let place = Folders { proof: own.canonicalize()?, base: base.clone() };
        let name = name_of(&place.proof, own, &folders);
        match proof::import(&variables, &place).with_context(unreadable)? {
            Imported::Harness(table) => harnesses.push((name, table)),
            Imported::Unsupported(what) => left_out.push(format!("`{name}` is left out: {what}")),
            Imported::NoProof => {}
        }
    }
    left_out.iter().for_each(|sentence| streams::tell(&format!("warning: {sentence}")));
    ensure!(
        !harnesses.is_empty(),
        "{} holds no proof to import: each needs a Makefile that sets HARNESS_ENTRY",
        folder.display()
    );
    streams::print(table::project(&left_out, harnesses).as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

/// The folders with a Makefile, in the order of their names. Links are not followed.
fn find_makefiles(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    let unreadable = || format!("cannot read the folder {}", folder.display());
    let mut inner = Vec::new();
    for entry in folder.read_dir().with_context(unreadable)? {
        let entry = entry.with_context(unreadable)?;
        if entry.file_name() == "Makefile" {
            found.push(folder.to_owned());
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            inner.push(entry.path());
        }
    }
    inner.sort();
    inner.iter().try_for_each(|inner| find_makefiles(inner, found))
}

/// The folder's name, or its path if another folder has that name too.
fn name_of(canonical: &Path, given: &Path, all: &[PathBuf]) -> String {
    let namesakes = all.iter().filter(|other| other.file_name() == given.file_name()).count();
    let name = canonical.file_name().filter(|_| namesakes == 1);
    name.unwrap_or(given.as_os_str()).to_string_lossy().into()
}
