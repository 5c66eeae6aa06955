//! Verifies a program's functions one at a time, for contracts, `--all-functions` and `--tests`.

mod cache;
mod check;
mod workers;

use crate::{
    limits::Limit,
    outcome::{Cause, Evidence, Function, Note, Outcome},
    request::Request,
    threads,
};
use allpaths_machine::{Counterexample, Reason, Topic};
use anyhow::Result;
use std::sync::Arc;
use workers::Work;

pub fn verify(request: &Request) -> Result<Outcome> {
    let Request { inputs, limits, .. } = request;
    let (work, is_done) = Work::start(request.clone())?;
    let (answer, limit) = threads::first_answer(&is_done, request)?;
    if let (Some(Err(error)), None) = (answer, limit) {
        return Err(error.into());
    }
    let (mut functions, unreached) = work.finish();
    if functions.is_empty() {
        let Some(limit) = limit else { return Ok(Outcome::panicked()) };
        let mut outcome = Outcome::unknown(Reason::Interrupted);
        outcome.set_limit(limit);
        return Ok(outcome);
    }
    let mut reasons = Vec::new();
    for Function { name, outcome, .. } in &mut functions {
        if outcome.reason(Cause::Interrupted).is_some() {
            // Without a limit on the whole, the function has used up its share of the time.
            outcome.set_limit(limit.unwrap_or(Limit::Time(limits.timeout)));
        }
        outcome.property = inputs.property.unwrap_or_default();
        reasons.extend(outcome.reasons.first().map(|reason| reason.of_part(name)));
    }
    let mut whole = Outcome::join(functions.iter().map(|function| &function.outcome), reasons);
    if inputs.tests {
        whole.notes.extend(unreached.iter().map(|name| Note {
            topic: Topic::Unchecked,
            kind: None,
            message: format!("{name} is disabled"),
            location: None,
            source: None,
        }));
    } else if inputs.entry.is_none() && !unreached.is_empty() {
        let names = unreached.join(", ");
        let sentence = format!("What has no contract and no verified caller is not used: {names}.");
        whole.assumptions.push(sentence);
    }
    whole.evidence = Arc::new(Evidence {
        client_counterexamples: replayable(&whole, &functions),
        ..Evidence::default()
    });
    Ok(Outcome { functions, ..whole })
}

/// A counterexample for each violation, if each has its calls written down.
fn replayable(whole: &Outcome, functions: &[Function]) -> Vec<Counterexample> {
    let found = functions.iter().flat_map(|Function { outcome, .. }| {
        outcome.violations.iter().zip(&outcome.evidence.counterexamples)
    });
    let first = |violation| found.clone().find(|it| it.0.is_same_finding(violation)).map(|it| it.1);
    let all =
        whole.violations.iter().map(|it| first(it).filter(|it| !it.calls.is_empty()).cloned());
    all.collect::<Option<_>>().unwrap_or_default()
}
