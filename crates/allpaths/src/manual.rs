//! `allpaths completions` and `allpaths man`, both made from the definition of the command line.

use crate::streams;
use anyhow::{Context, Result};
use std::{path::PathBuf, process::ExitCode};

/// Print a script that completes allpaths' options in a shell
#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// Write the man pages into a folder
#[derive(clap::Args)]
pub struct Man {
    /// Such as ~/.local/share/man/man1
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Completions {
    pub fn print(self, mut command: clap::Command) -> Result<ExitCode> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "allpaths", &mut script);
        streams::print(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Man {
    pub fn write(self, command: clap::Command) -> Result<ExitCode> {
        let written = std::fs::create_dir_all(&self.folder)
            .and_then(|()| clap_mangen::generate_to(command, &self.folder));
        written.with_context(|| format!("cannot write into {}", self.folder.display()))?;
        Ok(ExitCode::SUCCESS)
    }
}
