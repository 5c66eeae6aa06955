//! The repository's chores, run as `cargo xtask TASK`.

mod bench;
mod hunt;
mod measure;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    Bench(bench::Args),
    Hunt(hunt::Args),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Bench(args) => bench::run(args),
        Task::Hunt(args) => hunt::run(args),
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn build_release() -> Result<PathBuf> {
    let root = root();
    let build = ["build", "--release", "--package", "allpaths", "--target-dir", "target"];
    ensure!(
        Command::new(env!("CARGO")).args(build).current_dir(&root).status()?.success(),
        "the release build failed"
    );
    Ok(root.join("target/release/allpaths"))
}
