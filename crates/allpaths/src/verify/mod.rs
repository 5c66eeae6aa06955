//! `allpaths verify`: reads a program, verifies it within the limits, and reports.

mod args;
pub mod project;
mod reports;
mod stamp;

pub use args::Args;

use crate::{load, outcome::Outcome, request::Request, solver::Solver, task, verification};
use anyhow::{Result, ensure};
use std::{
    process::ExitCode,
    sync::{Arc, atomic::Ordering::Relaxed},
};

pub fn run(args: Args) -> Result<ExitCode> {
    args.reports.ensure_distinct()?;
    if let Some(name) = &args.harness {
        return run_program(project::harness(&args.inputs.paths, name, &project::own_words())?);
    }
    match project::named_by(&args.inputs.paths)? {
        Some(file) => project::run(&file, &args),
        None => run_program(args),
    }
}

fn run_program(mut args: Args) -> Result<ExitCode> {
    task::expand(&mut args.inputs)?;
    ensure!(
        args.reports.witness.is_none() || args.inputs.property.is_some(),
        "--witness needs a --property"
    );
    ensure!(
        !(args.reports.needs_one_program(args.inputs.all_functions) || args.shard.is_some())
            || !load::is_by_function(&args.inputs, &load::identify(&args.inputs)?)?,
        "--html, --witness, --emit-test and --shard need one whole program, with no contracts and \
         no --tests. Only --emit-test works with --all-functions"
    );
    let request = args.request();
    if args.trace {
        crate::trace::enable(request.start);
    }
    allpaths_reduce_command::interrupt_on_signals(&request.control.interrupt)?;
    let mut outcome = match &args.solver {
        Some(command) => verify_with_solver(request.clone(), command)?,
        None => verification::run(&request)?,
    };
    if let Some(shard) = args.shard {
        outcome.set_stamp(stamp::stamp_search(shard, &outcome, &request.inputs)?);
    }
    // The reports can take a while, and there is nothing left for Ctrl-C to save. The other signals
    // still wait for them, since one that is sent to a group of processes often arrives twice.
    signal_hook::flag::register_conditional_default(
        signal_hook::consts::SIGINT,
        request.control.interrupt.clone(),
    )?;
    args.reports.deliver(outcome, &request)
}

fn verify_with_solver(mut request: Request, command: &str) -> Result<Outcome> {
    let solver =
        Arc::new(Solver::start(command, request.supervision.clone(), request.limits.timeout)?);
    request.options.solver = Some(solver.clone());
    let outcome = verification::run(&request);
    request.control.interrupt.store(true, Relaxed);
    solver.wait_until_idle();
    outcome
}
