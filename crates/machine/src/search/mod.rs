//! Runs the searches, and draws the verdict from what they find.

mod board;
mod coverage;
mod explore;
mod findings;
mod frontier;
mod guess;
mod options;
mod ordered;
mod recipes;
mod schedule;
mod share;
mod tree;
mod vacuity;

pub use board::Board;
pub use options::{Control, Options, Technique};
pub use share::Role;

use crate::{
    Assumption, ClosedLoop, Gap, Language, Machine, Part, Reason, Report, Statistics, Stop,
    Undecided, Verdict,
};
use explore::Explorer;
use schedule::Schedule;
use std::{
    collections::BTreeMap,
    hash::{Hash, Hasher},
};
use vacuity::Reach;

/// Hands the report to `deliver` first, and then frees the states, which can take seconds.
pub fn verify(
    language: &dyn Language,
    options: &Options,
    control: &Control,
    deliver: impl FnOnce(Report),
) {
    let mut machine = match Machine::new(language, &options.checks, control.interrupt.clone()) {
        Ok(machine) => machine,
        Err(stop) => {
            let reason = if let Stop::Abandoned(reason) = *stop {
                reason
            } else {
                Reason::Internal(format!("{stop:?}"))
            };
            return deliver(Report::unknown(reason));
        }
    };
    machine.has_fast_path = options.uses(Technique::FastPath);
    machine.solver.external.clone_from(&options.solver);
    let mut schedule = Schedule::new(&machine, options);
    schedule.run(&mut machine, control);
    let explorer = schedule.explorer();
    let (statistics, loops) = match &schedule.proof {
        Some(proof) => (proof.statistics(), proof.closed_loops(&mut machine)),
        None => (explorer.statistics(), explorer.loops(&machine)),
    };
    let verdict = match &schedule.findings.counterexamples[..] {
        [] if schedule.proof.is_some() => Verdict::Safe,
        [] => verdict(&machine, explorer, schedule.share.has_open_pieces()),
        found => Verdict::Violation(found.to_vec()),
    };
    let mut report = report(&machine, verdict, statistics, loops);
    let has_complete_run =
        schedule.proof.as_ref().map_or(explorer.has_complete_run, |proof| proof.has_complete_run);
    let mut reach = Reach::of(&machine, has_complete_run, matches!(report.verdict, Verdict::Safe));
    if schedule.proof.is_none() {
        schedule.share.add_helpers_to(&mut report, &mut reach);
    }
    let is_vacuous = reach.is_vacuous();
    match &mut report.verdict {
        Verdict::Safe if matches!(options.role, Role::Alone | Role::Lead(_)) => {
            reach.judge(&mut report)
        }
        Verdict::Unknown(undecided) => add_doubts(&mut undecided.gaps, &schedule.findings.doubts),
        _ => {}
    }
    if matches!(options.role, Role::Helper(_) | Role::Shard { .. })
        && matches!(report.verdict, Verdict::Safe)
    {
        report.verdict = Report::unknown(Reason::OnlyAPart).verdict;
    }
    if matches!(options.role, Role::Shard { .. }) {
        let frontier = schedule.share.digest().filter(|_| schedule.proof.is_none());
        report.part = Some(Part { sources: digest_sources(language), frontier, is_vacuous });
    }
    report.survey = explorer.tree.as_ref().map(|tree| tree.survey(&machine));
    deliver(report);
}

/// Tells two versions of a program apart.
pub fn digest_sources(language: &dyn Language) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    language.feed_sources(&mut |bytes| bytes.hash(&mut hasher));
    hasher.finish()
}

fn report(
    machine: &Machine,
    verdict: Verdict,
    statistics: Statistics,
    loops: Vec<ClosedLoop>,
) -> Report {
    let is_trusting = machine.solver.statistics().external_refutations > 0;
    let of_solver =
        is_trusting.then(|| "the external solver is right where it answers `unsat`".to_owned());
    let assumptions = machine.assumptions.iter().cloned().map(Assumption::from);
    let assumptions =
        assumptions.chain(machine.language.assumptions()).chain(of_solver.map(Assumption::from));
    let notes = machine.accepted.notes();
    Report {
        verdict,
        statistics,
        loops,
        assumptions: assumptions.collect(),
        notes,
        part: None,
        survey: None,
    }
}

/// A proof that lacked only one thing says more than a limit does, so its doubt goes before that.
fn add_doubts(gaps: &mut Vec<Gap>, doubts: &[Gap]) {
    let Some(doubt) =
        doubts.last().filter(|doubt| gaps.iter().all(|gap| gap.reason != doubt.reason))
    else {
        return;
    };
    gaps.insert(
        gaps.iter().position(|gap| gap.reason == Reason::Interrupted).unwrap_or(gaps.len()),
        doubt.clone(),
    );
}

/// The explorer's own verdict, if it found no violation.
fn verdict(machine: &Machine, explorer: &Explorer, has_open_pieces: bool) -> Verdict {
    let mut gaps = explorer.gaps.clone();
    if explorer.open_paths() > 0 || (has_open_pieces && gaps.is_empty()) {
        gaps.retain(|gap| gap.reason != Reason::Interrupted);
        gaps.push(Gap { reason: Reason::Interrupted, position: None });
    }
    if gaps.is_empty() {
        return Verdict::Safe;
    }
    let mut forks_by_line = BTreeMap::new();
    for (site, forks) in &explorer.forks_by_site {
        *forks_by_line
            .entry(crate::Position { column: 0, ..machine.position_of(*site) })
            .or_default() += forks;
    }
    let mut busiest_branches: Vec<(_, u64)> = forks_by_line.into_iter().collect();
    busiest_branches.sort_by_key(|(_, forks)| std::cmp::Reverse(*forks));
    busiest_branches.truncate(3);
    Verdict::Unknown(Undecided { gaps, busiest_branches, coverage: coverage::by_file(machine) })
}
