//! `allpaths export`: writes the files that a user's own build needs from allpaths.

use crate::{java_build::GRADLE_SCRIPT, streams::tell};
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

/// Write the files that a Java build needs from allpaths
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    files: Files,
}

#[derive(Clone, Debug, clap::Subcommand)]
enum Files {
    /// The source of the class Verifier, so that a build can compile harnesses
    Verifier {
        /// A folder of sources, such as src/test/java
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// allpaths.gradle, an init script whose task `allpathsLayout` describes a Gradle project
    Gradle {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args.files {
        Files::Verifier { folder } => {
            let files =
                allpaths_jvm::SUPPLIED_SOURCES.map(|(name, text)| (folder.join(name), text));
            for (path, text) in &files {
                let is_other = fs::read(path).is_ok_and(|old| old != text.as_bytes());
                ensure!(!is_other, "{} exists: remove it to have it replaced", path.display());
            }
            files.iter().try_for_each(|(path, text)| write(path, text))?;
        }
        Files::Gradle { folder } => write(&folder.join("allpaths.gradle"), GRADLE_SCRIPT)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn write(path: &Path, text: &str) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let written = fs::create_dir_all(folder).and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    tell(&format!("Wrote {}", path.display()));
    Ok(())
}
