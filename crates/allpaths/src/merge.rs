//! `allpaths merge`: joins the results of shards. SAFE needs each of them once, finished, and from
//! one and the same run.

use crate::{
    outcome::{Outcome, ReadError, Reason, Shard, Stamp, Verdict},
    report,
};
use anyhow::{Context, Result, bail, ensure};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::ExitCode,
};

const MOST_NAMED: usize = 16;

/// Join the results of `verify --shard K/N --json` into one verdict
#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 SAFE, 1 VIOLATION, 2 bad usage or results that do not \
                        fit, 3 UNKNOWN.")]
pub struct Args {
    /// One file for each shard
    #[arg(required = true, value_name = "RESULT.json")]
    results: Vec<PathBuf>,

    #[command(flatten)]
    formats: report::Formats,
}

struct Part<'a> {
    file: &'a Path,
    stamp: Stamp,
    outcome: Outcome,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (mut parts, mut cut_short) = (BTreeMap::<usize, Part>::new(), Vec::new());
    for file in &args.results {
        let Some(part) = read(file)? else {
            cut_short.push(file.display().to_string());
            continue;
        };
        parts.values().try_for_each(|earlier| check_fit(earlier, &part))?;
        parts.insert(part.stamp.shard.number, part);
    }
    let count = parts.values().next().map(|part| part.stamp.shard.count);
    let count =
        count.with_context(|| format!("no shard ran to its end: {}", listed(cut_short.clone())))?;
    let mut reasons = Vec::from_iter(missing(&parts, count, cut_short));
    reasons.extend(parts.values().flat_map(unfinished));
    if reasons.is_empty() && parts.values().all(|part| part.stamp.vacuous) {
        let why = "no run of any shard gets past the assumptions";
        reasons.push(allpaths_machine::Reason::Vacuous(why).into());
    }
    let outcome = join(parts.into_values().map(|part| part.outcome).collect(), reasons);
    args.formats.deliver(&outcome, [])
}

/// `None` for what a shard leaves when it is killed.
fn read(file: &Path) -> Result<Option<Part<'_>>> {
    let bytes = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut outcome = match Outcome::read(&bytes) {
        Ok(outcome) => outcome,
        Err(ReadError::CutShort) => return Ok(None),
        Err(ReadError::Invalid(cause)) => {
            bail!("{} is not a result of `verify --json`: {cause}", file.display())
        }
    };
    let stamp = outcome.stamp.take().filter(|stamp| stamp.shard.is_valid());
    let stamp =
        stamp.with_context(|| format!("{} is not from a run with --shard", file.display()))?;
    Ok(Some(Part { file, stamp, outcome }))
}

fn check_fit(earlier: &Part, part: &Part) -> Result<()> {
    let name = |part: &Part| format!("{} ({})", part.file.display(), part.stamp.shard);
    let both = || format!("{} and {}", name(earlier), name(part));
    let (first, second) = (&earlier.stamp, &part.stamp);
    let agree = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
    ensure!(
        first.shard.count == second.shard.count,
        "{} are split in different numbers of parts",
        both()
    );
    ensure!(first.shard != second.shard, "{} are the same shard", both());
    let builds = [&first.build, &second.build];
    ensure!(
        builds[0] == builds[1],
        "{} are from different builds of allpaths, {} and {}",
        both(),
        builds[0],
        builds[1]
    );
    ensure!(
        agree(&first.sources, &second.sources),
        "{} are from different sources or options",
        both()
    );
    ensure!(
        agree(&first.frontier, &second.frontier),
        "{} split the search differently: give both the same options",
        both()
    );
    Ok(())
}

fn missing(parts: &BTreeMap<usize, Part>, count: usize, cut_short: Vec<String>) -> Option<Reason> {
    let absent = (1..=count).filter(|number| !parts.contains_key(number));
    let absent: Vec<_> = absent.map(|number| Shard { number, count }.to_string()).collect();
    let hint = if cut_short.is_empty() {
        String::new()
    } else {
        format!(" (cut short: {})", listed(cut_short))
    };
    (!absent.is_empty())
        .then(|| Reason::other(format!("there is no result of {}{hint}", listed(absent))))
}

fn unfinished(Part { stamp, outcome, .. }: &Part) -> Vec<Reason> {
    if stamp.finished && stamp.sources.is_some() {
        return Vec::new();
    }
    if outcome.verdict == Verdict::Unknown {
        return outcome.reasons.iter().map(|reason| reason.of_part(stamp.shard)).collect();
    }
    vec![Reason::other(format!("{} is not finished", stamp.shard))]
}

fn join(mut parts: Vec<Outcome>, reasons: Vec<Reason>) -> Outcome {
    let mut joined = Outcome::join(&parts, reasons);
    joined.statistics.time =
        parts.iter().map(|part| part.statistics.time).max().unwrap_or_default();
    joined.harnesses = parts.iter_mut().flat_map(|part| part.harnesses.drain(..)).collect();
    joined.harnesses.sort_by(|a, b| a.name.cmp(&b.name));
    joined
}

fn listed(mut names: Vec<String>) -> String {
    if names.len() > MOST_NAMED {
        let rest = format!("and {} more", names.len() - MOST_NAMED);
        names.splice(MOST_NAMED.., [rest]);
    }
    names.join(", ")
}
