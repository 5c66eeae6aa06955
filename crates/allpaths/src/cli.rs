//! The command line.

use crate::{
    BAD_INPUT, debug, export, import, inputs, manual, merge, reduce, run, streams, strip, verify,
};
use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Verify(Box<verify::Args>),
    Debug(debug::Args),
    Reduce(reduce::Args),
    Merge(merge::Args),
    Import(import::Args),
    Export(export::Args),
    Strip(strip::Args),
    Completions(manual::Completions),
    Man(manual::Man),
    #[command(hide = true)]
    Run(run::Args),
}

/// For the `allpaths` executable alone.
pub fn command_line() -> ExitCode {
    let result = match Cli::parse_from(inputs::respell(std::env::args_os())).command {
        Command::Verify(args) => verify::run(*args),
        Command::Reduce(args) => reduce::run(args),
        Command::Debug(args) => debug::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Import(args) => import::run(args),
        Command::Export(args) => export::run(args),
        Command::Strip(args) => strip::run(args),
        Command::Completions(args) => args.print(Cli::command()),
        Command::Man(args) => args.write(Cli::command()),
        Command::Run(args) => run::run(args),
    };
    result.unwrap_or_else(|error| {
        streams::tell(&format!("error: {error:#}"));
        ExitCode::from(BAD_INPUT)
    })
}
