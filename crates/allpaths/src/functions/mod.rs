//! Verifies a program's functions one at a time, for contracts and for `--all-functions`.

mod cache;
mod source;
mod workers;

pub use source::{Choice, Source};

use crate::{
    inputs::Inputs,
    limits::{Limit, Limits},
    report::{self, Outcome},
    threads,
};
use allpaths_machine::{Control, Gap, Options, Position, Reason, Report, Verdict};
use anyhow::{Result, bail};
use std::{sync::Arc, time::Instant};
use workers::Work;

/// One function, and what its verification found.
#[derive(Debug)]
pub struct Checked {
    pub name: String,
    /// `None` for a Java method.
    pub position: Option<Position>,
    pub has_contract: bool,
    pub is_cached: bool,
    /// The program that the outcome is about.
    pub choice: Choice,
    pub outcome: Outcome,
}

pub fn verify(
    inputs: &Inputs,
    options: Options,
    limits: &Limits,
    control: Arc<Control>,
    start: Instant,
) -> Result<Outcome> {
    let (work, is_done) =
        Work::start(inputs.clone(), options, limits.clone(), control.clone(), start)?;
    let (answer, limit) = threads::first_answer(&is_done, limits, &control, start)?;
    if let (Some(Err(error)), None) = (answer, limit) {
        return Err(error.into());
    }
    let (mut functions, unreached) = work.finish();
    for Checked { outcome, .. } in &mut functions {
        if let Some(error) = outcome.error() {
            bail!("{error}");
        }
        if let Verdict::Unknown(undecided) = &mut outcome.report.verdict {
            // Where an annotation could not be followed, that is why nothing replayed.
            undecided.gaps.sort_by_key(|gap| !matches!(gap.reason, Reason::Unsupported(_)));
        }
        let was_stopped = outcome.gaps().iter().any(|gap| gap.reason == Reason::Interrupted);
        outcome.limit = was_stopped.then(|| limit.unwrap_or(Limit::Time(limits.timeout)));
        outcome.property = inputs.property.unwrap_or_default();
    }
    if functions.is_empty() {
        let report =
            if limit.is_some() { Report::unknown(Reason::Interrupted) } else { report::panicked() };
        return Ok(Outcome { limit, time: start.elapsed(), ..Outcome::of(report) });
    }
    let gaps = functions.iter().filter_map(|Checked { name, outcome, .. }| {
        let first = outcome.gaps().first()?;
        Some(Gap {
            position: first.position.clone(),
            ..report::gap(format!("{name}: {}", outcome.reason(first)))
        })
    });
    let mut joined =
        Outcome::joining(functions.iter().map(|function| &function.outcome), gaps.collect());
    if inputs.entry.is_none() && !unreached.is_empty() {
        let names = unreached.join(", ");
        joined.report.assumptions.push(
            format!("What has no contract and no verified caller is not used: {names}.").into(),
        );
    }
    Ok(Outcome { time: start.elapsed(), functions, ..joined })
}
