//! Verifies the harnesses that an `allpaths.toml` lists.
//!
//! Each runs in a process of its own, so that it has the memory limit to itself and a crash costs
//! one verdict.

mod file;

use super::{
    args::Args,
    reports::Reports,
    stamp::{describe_program, stamp},
};
use crate::{
    BAD_INPUT, inputs, load,
    outcome::{self, Outcome, Shard, Verdict},
    task, threads,
};
use allpaths_ir::Optimise;
use allpaths_machine::Reason;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{CommandFactory, Parser};
use file::Harness;
use indicatif::ProgressBar;
use rustix::process::{Pid, Signal, kill_process, set_parent_process_death_signal};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::{Child, Command, ExitCode, Output, Stdio},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    time::{Duration, Instant},
};

const FILE: &str = "allpaths.toml";
const POLL: Duration = Duration::from_millis(20);

/// The project's file, if the inputs name one or are empty.
pub fn named_by(inputs: &[PathBuf]) -> Result<Option<PathBuf>> {
    let project =
        inputs.iter().find(|path| path.extension().is_some_and(|extension| extension == "toml"));
    match (inputs, project) {
        ([], _) if Path::new(FILE).exists() => Ok(Some(FILE.into())),
        ([], _) => bail!("name the files to verify, or list harnesses in an {FILE} in this folder"),
        ([_, _, ..], Some(project)) => bail!("{} must be the only input", project.display()),
        (_, project) => Ok(project.cloned()),
    }
}

/// One harness of the project that `inputs` name, with `words` of the command line on top.
pub fn harness(inputs: &[PathBuf], name: &str, words: &[OsString]) -> Result<Args> {
    let path = named_by(inputs)?
        .with_context(|| format!("--harness chooses from an {FILE}, and takes no other input"))?;
    let harnesses = file::read(&path, &Args::command())?;
    let Some(harness) = harnesses.iter().find(|harness| harness.name == name) else {
        let names: Vec<_> = harnesses.iter().map(|harness| harness.name.as_str()).collect();
        bail!("{} has no harness `{name}`, only {}", path.display(), names.join(", "));
    };
    arguments_of(&path, harness, words)
}

pub fn run(path: &Path, args: &Args) -> Result<ExitCode> {
    let (harnesses, words) = (file::read(path, &Args::command())?, own_words());
    let all_args = harnesses
        .iter()
        .map(|harness| arguments_of(path, harness, &words))
        .collect::<Result<Vec<_>>>()?;
    ensure!(
        !args.reports.needs_one_program(false),
        "--html, --witness and --emit-test need one harness: add --harness NAME"
    );
    let outcome = match args.shard {
        Some(shard) => verify_shard(shard, &harnesses, &all_args)?,
        None => verify_all(&Vec::from_iter(&harnesses))?,
    };
    // A harness may be a hunt among proofs, so each says for itself whether it may stay unknown.
    let is_allowed = |own: &outcome::Harness| {
        let mut named = harnesses.iter().zip(&all_args).filter(|(it, _)| it.name == own.name);
        own.outcome.is_safe() || named.any(|(_, args)| args.reports.formats.allow_unknown)
    };
    let mut formats = args.reports.formats.clone();
    formats.allow_unknown |= !outcome.harnesses.iter().all(|harness| harness.outcome.is_safe())
        && outcome.harnesses.iter().all(is_allowed);
    formats.deliver(&outcome, [])
}

/// What follows the subcommand.
pub fn own_words() -> Vec<OsString> {
    inputs::respell(std::env::args_os().skip(2))
}

/// The command line comes last, so it overrides a single value and adds to a list.
fn arguments_of(path: &Path, harness: &Harness, words: &[OsString]) -> Result<Args> {
    let mut args = Args::try_parse_from([&["verify".into()], &harness.options[..], words].concat())
        .map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().next().unwrap_or_default().trim_start_matches("error: ");
            anyhow!("{}: harness `{}`: {cause}", path.display(), harness.name)
        })?;
    args.inputs.paths = harness.inputs.clone();
    if args.for_project {
        (args.shard, args.reports) = (None, Reports::only_json());
        // Nobody would read the verdict of a project that has been killed.
        set_parent_process_death_signal(Some(Signal::TERM))?;
    }
    Ok(args)
}

fn verify_all(harnesses: &[&Harness]) -> Result<Outcome> {
    let (start, interrupt) = (Instant::now(), Arc::<AtomicBool>::default());
    allpaths_reduce_command::interrupt_on_signals(&interrupt)?;
    let (progress, mut verified) = (ProgressBar::new_spinner(), Vec::new());
    for harness in harnesses {
        progress.set_message(format!(
            "{} of {}: {}",
            verified.len() + 1,
            harnesses.len(),
            harness.name.escape_debug()
        ));
        let (outcome, error) = if interrupt.load(Relaxed) {
            (Outcome::unknown(Reason::Interrupted), None)
        } else {
            verify_one(harness, &interrupt)?
        };
        verified.push(outcome::Harness { name: harness.name.clone(), error, outcome });
    }
    progress.finish_and_clear();
    let reasons = verified.iter().filter_map(|outcome::Harness { name, error, outcome }| {
        if error.is_some() {
            return Some(outcome::Reason::other(format!("{name}: it cannot be read")));
        }
        Some(outcome.reasons.first()?.of_part(name))
    });
    let mut whole = Outcome::join(verified.iter().map(|it| &it.outcome), reasons.collect());
    whole.statistics.time = start.elapsed();
    Ok(Outcome { harnesses: verified, ..whole })
}

/// Also gives the error, if the harness cannot be read.
fn verify_one(harness: &Harness, interrupt: &AtomicBool) -> Result<(Outcome, Option<String>)> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(["verify", "--for-project", &format!("--harness={}", harness.name)])
        .args(own_words());
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let output =
        child.and_then(|child| output_of(child, interrupt)).context("cannot run allpaths")?;
    let outcome = match Outcome::read(&output.stdout) {
        Err(_) if interrupt.load(Relaxed) => Outcome::unknown(Reason::Interrupted),
        _ if output.status.code() == Some(BAD_INPUT.into()) => {
            let errors = String::from_utf8_lossy(&output.stderr);
            let error = errors.trim().trim_start_matches("error: ").to_owned();
            return Ok((Outcome::unknown(Reason::BadInput(error.clone())), Some(error)));
        }
        Ok(outcome) => outcome,
        Err(_) => {
            Outcome::unknown(Reason::Internal(format!("allpaths ended with {}", output.status)))
        }
    };
    // With `--trace`, the harness has logged its searches.
    let _ = std::io::Write::write_all(&mut std::io::stderr(), &output.stderr);
    Ok((outcome, None))
}

/// Passes an interrupt on, since only a terminal signals the child too. The child then reports what
/// it has learnt.
fn output_of(child: Child, interrupt: &AtomicBool) -> std::io::Result<Output> {
    let (id, (sender, output)) = (Pid::from_child(&child), mpsc::channel());
    std::thread::Builder::new().spawn(move || sender.send(child.wait_with_output()))?;
    while !interrupt.load(Relaxed) {
        if let Ok(output) = output.recv_timeout(POLL) {
            return output;
        }
    }
    // It may have ended just now.
    let _ = kill_process(id, Signal::TERM);
    output.recv().map_err(std::io::Error::other)?
}

/// The stamp covers the harnesses of the other shards too, or no two stamps would have anything in
/// common.
fn verify_shard(shard: Shard, harnesses: &[Harness], all_args: &[Args]) -> Result<Outcome> {
    let sources = all_args.iter().map(describe).collect::<Result<Vec<_>>>()?;
    let own = (shard.number - 1..harnesses.len()).step_by(shard.count);
    let mut outcome = verify_all(&Vec::from_iter(own.clone().map(|index| &harnesses[index])))?;
    for index in own {
        let name = &harnesses[index].name;
        ensure!(
            describe(&all_args[index])? == sources[index],
            "the sources of `{name}` changed while {shard} ran"
        );
    }
    let is_finished = outcome.is_safe();
    if is_finished {
        outcome.verdict = Verdict::Unknown;
        outcome.reasons = vec![Reason::OnlyAPart.into()];
    }
    let named = Vec::from_iter(harnesses.iter().map(|harness| &harness.name).zip(sources));
    outcome.set_stamp(stamp(shard, Some(&format!("{named:?}")), is_finished)?);
    Ok(outcome)
}

/// `None` for a harness that cannot be read, which its own shard reports.
fn describe(args: &Args) -> Result<Option<String>> {
    let mut inputs = args.inputs.clone();
    threads::with_large_stack(move || {
        task::expand(&mut inputs).ok()?;
        let language = load::load(&inputs, Optimise::Yes, None).ok()?;
        Some(describe_program(allpaths_machine::digest_sources(&*language), &inputs))
    })
}
