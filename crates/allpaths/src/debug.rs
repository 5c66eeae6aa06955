//! `allpaths debug`: reads a program with every variable kept, and hands it to the debugger.

use crate::{
    inputs::Inputs,
    limits::Limits,
    load::{self, Choice, Entries},
    outcome::Outcome,
    report,
    request::Request,
    task, threads, verification,
    verify::project,
};
use allpaths_debug::{Launch, Proof, ProvedLoop, Target};
use allpaths_ir::Optimise;
use allpaths_search::{Control, Options};
use anyhow::{Context, Result, anyhow};
use clap::Parser;
use std::{
    cell::LazyCell,
    ffi::OsString,
    process::ExitCode,
    sync::{Arc, atomic::AtomicBool},
};

/// How long a person may have to wait at the first loop head, in milliseconds.
const PROOF_BUDGET: u64 = 200;

/// Step through every path of a C or Java program
#[derive(Clone, Debug, Parser)]
#[command(mut_arg("paths", |paths| {
    paths.required(false).required_unless_present_any(["dap", "harness"])
}))]
pub struct Args {
    /// Print every state of every path, and exit
    #[arg(long, conflicts_with_all = ["dap", "at_violation"])]
    all: bool,

    /// Verify first, and open on the statement that fails
    #[arg(long)]
    at_violation: bool,

    /// Speak the Debug Adapter Protocol on standard input and output
    #[arg(long)]
    dap: bool,

    /// Take the inputs and options from this harness of allpaths.toml
    #[arg(long, value_name = "NAME")]
    harness: Option<String>,

    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<ExitCode> {
    threads::with_large_stack(move || debug(args))?
}

fn debug(mut args: Args) -> Result<ExitCode> {
    args.adopt_harness(project::own_words())?;
    if args.dap {
        return allpaths_debug::serve(|launch, cancel| launched(&args, launch, cancel))
            .map(|()| ExitCode::SUCCESS);
    }
    let target = match args.target(Arc::default())? {
        Ok(target) => target,
        Err(outcome) => {
            return report::Formats::default().deliver(&outcome, []);
        }
    };
    if args.all {
        allpaths_debug::print_all(&target)?;
    } else {
        let interrupt = Arc::<AtomicBool>::default();
        signal_hook::flag::register(signal_hook::consts::SIGINT, interrupt.clone())?;
        allpaths_debug::converse(&target, interrupt)?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The program that an editor asks for. Inputs in its request replace the command line.
fn launched(own: &Args, launch: &Launch, cancel: Arc<AtomicBool>) -> Result<Target> {
    if let Some(folder) = &launch.cwd {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot enter {}", folder.display()))?;
    }
    let words =
        launch.program.iter().map(OsString::from).chain(launch.args.iter().map(OsString::from));
    let words = crate::inputs::respell(words);
    let mut args = match (&launch.program, &launch.args[..]) {
        (None, []) if !own.inputs.paths.is_empty() => own.clone(),
        _ => Args::try_parse_from(["allpaths debug".into()].iter().chain(&words))?,
    };
    args.adopt_harness(words)?;
    args.at_violation |= launch.at_violation || own.at_violation;
    args.inputs.entry = launch.entry.clone().filter(|name| !name.is_empty()).or(args.inputs.entry);
    args.target(cancel)?
        .map_err(|outcome| anyhow!("there is no violation to open on:\n{}", report::text(&outcome)))
}

impl Args {
    /// `words` are those that it was parsed from. All but the debugger's own switches are options
    /// of `verify` too.
    fn adopt_harness(&mut self, mut words: Vec<OsString>) -> Result<()> {
        let Some(name) = self.harness.take() else { return Ok(()) };
        words.retain(|word| !matches!(word.to_str(), Some("--all" | "--at-violation" | "--dap")));
        let harness = project::harness(&self.inputs.paths, &name, &words)?;
        (self.inputs, self.limits) = (harness.inputs, harness.limits);
        Ok(())
    }

    /// Gives the verifier's outcome instead if a violation is wanted and there is none. `cancel`
    /// stops the verifier.
    fn target(&mut self, cancel: Arc<AtomicBool>) -> Result<Result<Target, Outcome>> {
        task::expand(&mut self.inputs)?;
        let (checks, mut counterexample) = (self.inputs.checks.0.clone(), None);
        if self.at_violation {
            let request =
                Request::new(self.inputs.clone(), self.limits.clone()).interrupted_by(cancel);
            let outcome = verification::run(&request)?;
            if outcome.violations.is_empty() {
                return Ok(Err(outcome));
            }
            counterexample = outcome.evidence.counterexamples.first().cloned();
            let mut functions = outcome.functions.iter().enumerate();
            if let Some((index, function)) =
                functions.find(|(_, it)| !it.outcome.violations.is_empty())
            {
                let entries = Entries::load(&self.inputs, Optimise::No, Arc::default())?;
                let language = entries.into_language(Choice { index, loops: function.loops })?;
                let counterexample = function.outcome.evidence.counterexamples.first().cloned();
                return Ok(Ok(Target { language, checks, counterexample, proof: None }));
            }
        }
        let inputs = self.inputs.clone();
        let proof = Proof::new(LazyCell::new(Box::new(move || proved_loops(&inputs))));
        let proof = counterexample.is_none().then_some(proof);
        Ok(Ok(Target {
            language: load::load(&self.inputs, Optimise::No, None)?,
            checks,
            counterexample,
            proof,
        }))
    }
}

fn proved_loops(inputs: &Inputs) -> Vec<ProvedLoop> {
    let Ok(language) = load::load(inputs, Optimise::Yes, None) else { return Vec::new() };
    let checks = inputs.checks.0.clone();
    let options = Options { budget: Some(PROOF_BUDGET), checks, ..Options::default() };
    let mut loops = Vec::new();
    allpaths_search::verify(&*language, &options, &Control::default(), |report| {
        let outcome = Outcome::from(report);
        if outcome.is_safe() {
            let generalised = outcome.evidence.loops.iter().filter(|it| it.invariant.is_some());
            loops.extend(
                generalised.map(|it| ProvedLoop { position: it.position.clone(), why: it.why() }),
            );
        }
    });
    loops
}
