//! The repository's chores, run as `cargo xtask TASK`.

mod bench;
mod hunt;
mod measure;
mod repository;

use anyhow::Result;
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
