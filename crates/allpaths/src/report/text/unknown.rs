//! Why there is no verdict, and how far the search came.

use super::{
    findings::call_stack,
    lines::{count, source_line},
};
use crate::{
    outcome::{Cause, Location, Outcome},
    report::advice::advice,
};
use allpaths_search::FileCoverage;

const MOST_FILES: usize = 6;
const MOST_RANGES: usize = 10;

pub(super) fn unknown(outcome: &Outcome, coverage: &[FileCoverage]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, reason) in
        outcome.reasons.iter().enumerate().filter(|it| it.1.cause != Cause::Precondition)
    {
        match &reason.location {
            Some(location) => lines.push(format!("{location}: {}", reason.message)),
            None if index > 0 && lines.is_empty() => {
                lines.push(format!("No proof: {}", reason.message))
            }
            None if index > 0 => lines.push(format!("Also: {}", reason.message)),
            None => {}
        }
        // A single frame would only repeat the place.
        if reason.stack.len() > 1 {
            lines.extend(call_stack(&reason.stack, 0));
        }
    }
    lines.extend(coverage.iter().take(MOST_FILES).map(coverage_line));
    if outcome.reason(Cause::Interrupted).is_none() {
        return lines;
    }
    if !outcome.evidence.hot_spots.is_empty() {
        lines.push("The paths piled up at:".to_owned());
    }
    for spot in &outcome.evidence.hot_spots {
        let location = Location::from(spot.position.clone());
        lines.push(format!("  {location}, about {}", count(spot.forks, "fork")));
        lines.extend(source_line(&location));
    }
    lines.extend(advice(&outcome.evidence, outcome.limit));
    lines
}

fn coverage_line(coverage: &FileCoverage) -> String {
    let missed = coverage.lines.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1);
    let mut ranges: Vec<_> = missed
        .map(|run| match run {
            [first, .., last] => format!("{}-{}", first.0, last.0),
            _ => run[0].0.to_string(),
        })
        .collect();
    if ranges.len() > MOST_RANGES {
        ranges.splice(MOST_RANGES.., ["...".to_owned()]);
    }
    let (reached, all) = (
        coverage.lines.iter().filter(|line| line.1).count(),
        count(coverage.lines.len() as u64, "line"),
    );
    let missed =
        if ranges.is_empty() { String::new() } else { format!(", but not {}", ranges.join(", ")) };
    format!("{}: reached {reached} of {all}{missed}.", coverage.file.display())
}
