//! `allpaths run`: one concrete run with every input 0, for comparing the engine with a real
//! execution.

use crate::{inputs::Inputs, load, streams, task, threads};
use allpaths_ir::Optimise;
use allpaths_machine::{Machine, Program, Run, Setup, Stop, Tape};
use allpaths_search::run_concretely;
use anyhow::{Result, anyhow};
use std::process::ExitCode;

/// Run the program once, with every input 0, and print its output. For testing allpaths itself
#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// Afterwards, print the code of each function that ran
    #[arg(long)]
    print_code: bool,

    /// Instead of running, lower every function that the inputs define
    #[arg(long)]
    lower_only: bool,
}

pub fn run(mut args: Args) -> Result<ExitCode> {
    task::expand(&mut args.inputs)?;
    threads::with_large_stack(move || run_once(&args))?
}

fn run_once(args: &Args) -> Result<ExitCode> {
    let language = load::load(&args.inputs, Optimise::Yes, None)?;
    if args.lower_only {
        let functions = language.defined_functions();
        let sizes =
            functions.iter().map(|id| language.function(*id).map(|function| function.code.len()));
        let instructions: usize =
            sizes.sum::<Result<_, _>>().map_err(|stop| anyhow!("{stop:?}"))?;
        streams::print(
            format!("{} functions, {instructions} instructions\n", functions.len()).as_bytes(),
        )?;
        return Ok(ExitCode::SUCCESS);
    }
    let program = Program::new(&*language, &args.inputs.checks.0);
    let mut machine =
        Machine::new(&program, Setup::default()).map_err(|stop| anyhow!("{stop:?}"))?;
    machine.mode.output = Some(Vec::new());
    let Run { stop, state, .. } = run_concretely(&mut machine, Tape::default(), u64::MAX);
    streams::print(&machine.mode.output.take().unwrap_or_default())?;
    if args.print_code {
        machine
            .program
            .lowered_functions()
            .for_each(|(id, function)| eprintln!("{id:?} {function}"));
    }
    let (status, message) = match stop {
        Some(Stop::Exit) => return Ok(ExitCode::SUCCESS),
        Some(Stop::Violation(violation)) => {
            (1, format!("VIOLATION: {}: {}", violation.kind.0, violation.message))
        }
        Some(Stop::Abandoned(reason)) => (3, format!("UNKNOWN: {reason}")),
        Some(_) => (3, "UNKNOWN: an assumption does not hold".to_owned()),
        None => (3, "UNKNOWN: the run repeats for ever".to_owned()),
    };
    for (frame, _) in state.stack.frames().take(20) {
        eprintln!(
            "in {} at {}",
            machine.program.function(frame.function).name,
            machine.describe_site(frame.site())
        );
    }
    eprintln!("{message}");
    Ok(ExitCode::from(status))
}
