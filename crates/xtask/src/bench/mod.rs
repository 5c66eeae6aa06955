//! The benchmarks. Each prints its figures as Markdown tables.

mod c;
mod contracts;
mod debug;
mod reduce;
mod verify;

use std::path::PathBuf;

use anyhow::Result;

use crate::repository::build_release;

/// Run a benchmark.
#[derive(clap::Args)]
pub struct Args {
    /// Measure this binary, instead of making a release build
    #[arg(long, global = true, value_name = "PATH")]
    allpaths: Option<PathBuf>,

    #[command(subcommand)]
    benchmark: Benchmark,
}

#[derive(clap::Subcommand)]
enum Benchmark {
    C(c::Args),
    Contracts(contracts::Args),
    /// The debugger. Needs gcc and gdb.
    Debug,
    Reduce(reduce::Args),
    Verify(verify::Args),
}

pub fn run(args: Args) -> Result<()> {
    let allpaths = match args.allpaths {
        Some(path) => std::path::absolute(path)?,
        None => build_release()?,
    };
    match args.benchmark {
        Benchmark::C(args) => c::run(&allpaths, &args),
        Benchmark::Contracts(args) => contracts::run(&allpaths, &args),
        Benchmark::Debug => debug::run(&allpaths),
        Benchmark::Reduce(args) => reduce::run(&allpaths, &args),
        Benchmark::Verify(args) => verify::run(&allpaths, &args),
    }
}
