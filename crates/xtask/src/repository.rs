//! Where the repository is, and its release build.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn build_release() -> Result<PathBuf> {
    let root = root();
    let build = ["build", "--release", "--package", "allpaths", "--target-dir", "target"];
    ensure!(
        Command::new(env!("CARGO")).args(build).current_dir(&root).status()?.success(),
        "the release build failed"
    );
    Ok(root.join("target/release/allpaths"))
}
