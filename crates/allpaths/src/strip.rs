//! `allpaths strip`: prints a file without its annotations.

use crate::{streams, threads};
use anyhow::Result;
use std::{path::PathBuf, process::ExitCode};

/// Print a .x file as plain C, on the same lines
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// The file
    file: PathBuf,

    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
}

pub fn run(Args { file, include_dirs, defines }: Args) -> Result<ExitCode> {
    let config =
        allpaths_c::Config { inputs: vec![file], include_dirs, defines, ..Default::default() };
    streams::print(&threads::with_large_stack(move || allpaths_c::strip(&config))??)?;
    Ok(ExitCode::SUCCESS)
}
