//! `allpaths verify`: reads a program, verifies it within the limits, and reports.

use crate::{
    emit, functions,
    inputs::Inputs,
    limits::Limits,
    load, project,
    report::{self, Formats, Outcome},
    shard::Shard,
    solver::Solver,
    task,
    threads::{self, Job},
    witness,
};
use allpaths_machine::{Control, Options, Reason, Report, Technique};
use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Instant,
};

/// Prove a C or Java program safe, or find inputs that break it
///
/// With no INPUT, verifies each harness that ./allpaths.toml lists.
#[derive(Clone, Debug, clap::Parser)]
#[command(args_override_self = true, mut_arg("paths", |paths| paths.required(false)))]
#[command(after_help = "Exit status: 0 SAFE, 1 VIOLATION, 2 bad usage or input, 3 UNKNOWN.")]
pub struct Args {
    #[command(flatten)]
    pub inputs: Inputs,

    /// Go on after a violation, and report each distinct one
    #[arg(long)]
    keep_going: bool,

    /// Do not close paths that reach an earlier state
    #[arg(long)]
    no_loop_state_matching: bool,

    /// Switch a technique off, to measure or test it
    #[arg(long, value_name = "TECHNIQUE", value_delimiter = ',', value_parser = technique_parser(), hide_short_help = true)]
    without: Vec<Technique>,

    /// Stop after so many milliseconds' worth of counted work, for tests that must go the same way
    /// on any machine
    #[arg(long, hide = true)]
    budget: Option<u64>,

    /// An SMT-LIB 2 solver, such as z3, for the queries that the embedded one gives up on
    #[arg(long, value_name = "COMMAND")]
    solver: Option<String>,

    /// Do only the K-th of N parts of the work, for `allpaths merge` to join
    #[arg(long, value_name = "K/N", value_parser = Shard::parse, conflicts_with = "html")]
    pub shard: Option<Shard>,

    /// Verify only this harness of allpaths.toml
    #[arg(long, value_name = "NAME")]
    pub harness: Option<String>,

    /// Print JSON and write nothing, for the process that sums the harnesses up
    #[arg(long, hide = true)]
    pub for_project: bool,

    #[command(flatten)]
    pub reports: Reports,

    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Reports")]
pub struct Reports {
    #[command(flatten)]
    pub formats: Formats,

    /// Write a page with the source, the paths and the counterexample. Uses one thread
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Write an SV-COMP witness
    #[arg(long, value_name = "FILE")]
    witness: Option<PathBuf>,

    /// Write a test into DIR that shows the violation without allpaths
    #[arg(long, value_name = "DIR")]
    emit_test: Option<PathBuf>,
}

impl Reports {
    pub fn only_json() -> Reports {
        Reports { formats: Formats { json: true, sarif: None }, ..Reports::default() }
    }

    pub fn needs_one_program(&self) -> bool {
        self.html.is_some() || self.witness.is_some() || self.emit_test.is_some()
    }

    fn deliver(&self, mut outcome: Outcome, inputs: &Inputs, limits: &Limits) -> Result<ExitCode> {
        let tests = self
            .emit_test
            .as_ref()
            .map(|folder| emit::write_tests(&outcome.report.verdict, inputs, folder));
        let tests = tests.map(|tests| tests.map(|tests| outcome.tests = tests));
        let cannot_write = |path: &Path| format!("cannot write {}", path.display());
        let page = self.html.iter().map(|path| {
            report::save(
                path,
                &report::html::page(&outcome, inputs).with_context(|| cannot_write(path))?,
            )
        });
        let witness =
            self.witness.iter().map(|path| witness::write(path, &outcome, inputs, limits));
        self.formats.deliver(&outcome, tests.into_iter().chain(page).chain(witness))
    }
}

fn technique_parser() -> impl TypedValueParser<Value = Technique> {
    let names = PossibleValuesParser::new(Technique::ALL.iter().map(|technique| technique.1));
    names.map(|name| {
        Technique::ALL
            .iter()
            .find(|technique| technique.1 == name)
            .expect("clap checked the name")
            .0
    })
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Reports { formats, html, witness, emit_test } = &args.reports;
    report::ensure_distinct(&[
        ("--sarif", &formats.sarif),
        ("--html", html),
        ("--witness", witness),
        ("--emit-test", emit_test),
    ])?;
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
        !(args.reports.needs_one_program() || args.shard.is_some())
            || !load::is_by_function(&args.inputs, &load::identify(&args.inputs)?)?,
        "--html, --witness, --emit-test and --shard need one whole program, with no contracts and \
         no --all-functions"
    );
    let mut options = Options {
        keep_going: args.keep_going,
        budget: args.budget,
        switched_off: args.without,
        ..Options::default()
    };
    options
        .switched_off
        .extend(args.no_loop_state_matching.then_some(Technique::LoopStateMatching));
    options.role = args.shard.map(Shard::role).unwrap_or_default();
    options.surveys = args.reports.html.is_some();
    let control = Arc::new(Control::default());
    allpaths_reduce_command::interrupt_on_signals(&control.interrupt)?;
    let start = Instant::now();
    let solver =
        args.solver.map(|command| Solver::start(&command, control.clone(), args.limits.timeout));
    let solver = solver.transpose()?.map(Arc::new);
    options.solver = solver.clone().map(|solver| solver as _);
    let outcome = verify(&args.inputs, options, &args.limits, control.clone(), start);
    control.interrupt.store(true, Relaxed);
    solver.inspect(|solver| solver.wait_until_idle());
    let mut outcome = outcome?;
    outcome.stamp =
        args.shard.map(|shard| shard.stamp_search(&outcome.report, &args.inputs)).transpose()?;
    // The reports can take a while, and there is nothing left for Ctrl-C to save. The other signals
    // still wait for them, since one that is sent to a group of processes often arrives twice.
    signal_hook::flag::register_conditional_default(
        signal_hook::consts::SIGINT,
        control.interrupt.clone(),
    )?;
    args.reports.deliver(outcome, &args.inputs, &args.limits)
}

pub fn verify(
    inputs: &Inputs,
    options: Options,
    limits: &Limits,
    control: Arc<Control>,
    start: Instant,
) -> Result<Outcome> {
    let (sources, options) =
        (load::identify(inputs)?, Options { checks: inputs.checks.0.clone(), ..options });
    if load::is_by_function(inputs, &sources)? {
        return functions::verify(inputs, options, limits, control, start);
    }
    let job = Job { inputs: inputs.clone(), sources, options, control: control.clone() };
    let answers = job.start(threads::count(limits))?;
    let (report, limit) = match threads::first_answer(&answers, limits, &control, start)? {
        (Some(Ok(report)), limit) => (report, limit),
        (Some(Err(_)) | None, Some(limit)) => (Report::unknown(Reason::Interrupted), Some(limit)),
        (Some(Err(error)), None) => return Err(error.into()),
        (None, None) => (report::panicked(), None),
    };
    let property = inputs.property.unwrap_or_default();
    let outcome = Outcome { limit, property, time: start.elapsed(), ..Outcome::of(report) };
    match outcome.error() {
        Some(error) => bail!("{error}"),
        None => Ok(outcome),
    }
}
