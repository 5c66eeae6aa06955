//! The report for people. Its last line is the verdict, and a violation fits on one screen.

use super::{Outcome, Verified, values};
use crate::{emit::Test, functions::Checked, limits::Limit, task};
use allpaths_ir::{InputSource, Scalar};
use allpaths_machine::{
    Assumption, ClosedLoop, Counterexample, FileCoverage, Given, NamedInput, Note, Position,
    Property, Topic, Undecided, Verdict,
};
use indicatif::HumanCount;

const MOST_FRAMES: usize = 8;
const MOST_FILES: usize = 6;
const MOST_RANGES: usize = 10;
const MOST_NOTES: usize = 10;
const MOST_INPUT_LINES: usize = 24;
/// The longest group of inputs that is folded when it repeats.
const LONGEST_ROUND: usize = 8;

pub fn text(outcome: &Outcome) -> String {
    let mut lines = match (&outcome.harnesses[..], &outcome.functions[..]) {
        ([], []) => details(outcome),
        ([], _) => functions(outcome),
        _ => project(outcome),
    };
    lines.push(verdict(outcome));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn verdict(outcome: &Outcome) -> String {
    match &outcome.report.verdict {
        Verdict::Safe => "SAFE".to_owned(),
        Verdict::Violation(found) => {
            format!("VIOLATION: {} at {}", found[0].kind.0, place(&found[0].position))
        }
        Verdict::Unknown(undecided) => format!("UNKNOWN: {}", outcome.reason(&undecided.gaps[0])),
    }
}

fn details(outcome: &Outcome) -> Vec<String> {
    let report = &outcome.report;
    let mut lines = Vec::new();
    match &report.verdict {
        Verdict::Safe => lines.extend(report.loops.iter().map(closed_loop)),
        Verdict::Violation(found) => {
            for (index, found) in found.iter().enumerate() {
                lines.extend(violation(found));
                lines.extend(outcome.tests.get(index).into_iter().flat_map(test));
            }
        }
        Verdict::Unknown(undecided) => lines.extend(unknown(outcome, undecided)),
    }
    lines.extend(assumptions(outcome).chain(notes(&report.notes)));
    if outcome.property != Property::Default {
        lines.push(format!("Checked only {}.", task::property_name(outcome.property)));
    }
    let (paths, states) =
        (count(report.statistics.paths, "path"), count(report.statistics.states, "state"));
    lines.push(format!("{paths}, {states} at loop heads, {:.2} s", outcome.time.as_secs_f64()));
    lines
}

fn assumptions(outcome: &Outcome) -> impl Iterator<Item = String> {
    outcome.report.assumptions.iter().map(|assumption| format!("Assumed: {assumption}"))
}

pub fn notes<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Vec<String> {
    let notes: Vec<_> = notes.into_iter().collect();
    let titles = [
        (Topic::Accepted, "Accepted"),
        (Topic::Unchecked, "Not checked"),
        (Topic::Unreached, "Not reached"),
    ];
    let of_topic = |(topic, title)| {
        let lines =
            notes.iter().filter(|note| note.topic == topic).map(|note| match &note.position {
                Some(position) => format!("{title}: {}: {}", place(position), note.message),
                None => format!("{title}: {}", note.message),
            });
        abridged(lines.collect(), 0, MOST_NOTES, "lines; --json has them all")
    };
    titles.into_iter().flat_map(of_topic).collect()
}

/// What one part has not reached is listed under it, since another may have.
fn unreached(part: &Outcome) -> impl Iterator<Item = String> {
    let own = part.report.notes.iter().filter(|note| note.topic == Topic::Unreached);
    notes(own).into_iter().map(|line| format!("    {line}"))
}

/// Each harness's violations or error, and then a line for each harness.
fn project(outcome: &Outcome) -> Vec<String> {
    let mut lines = Vec::new();
    for Verified { name, outcome } in &outcome.harnesses {
        let error = outcome
            .error()
            .into_iter()
            .flat_map(|cause| cause.lines().chain([""]))
            .map(String::from);
        let findings: Vec<_> =
            outcome.violations().iter().flat_map(violation).chain(error).collect();
        lines.extend(findings.first().map(|_| format!("In {name}:")).into_iter().chain(findings));
    }
    let width =
        outcome.harnesses.iter().map(|harness| harness.name.chars().count()).max().unwrap_or(0);
    for Verified { name, outcome } in &outcome.harnesses {
        let verdict = outcome.error().map_or_else(|| verdict(outcome), |_| "ERROR".to_owned());
        let property = Some(outcome.property).filter(|property| *property != Property::Default);
        let only = property
            .map(|property| format!(" (only {})", task::property_name(property)))
            .unwrap_or_default();
        lines.push(format!("{name:width$} {:6.2} s  {verdict}{only}", outcome.time.as_secs_f64()));
        lines.extend(unreached(outcome));
    }
    lines.extend(assumptions(outcome).chain(notes(&outcome.report.notes)));
    let safe = outcome
        .harnesses
        .iter()
        .filter(|harness| matches!(harness.outcome.report.verdict, Verdict::Safe));
    lines.push(format!(
        "Safe harnesses: {} of {}, {:.2} s",
        safe.count(),
        outcome.harnesses.len(),
        outcome.time.as_secs_f64()
    ));
    lines
}

/// Each function's findings, and then a line for each function.
fn functions(whole: &Outcome) -> Vec<String> {
    let (mut lines, functions) = (Vec::new(), &whole.functions);
    for Checked { name, outcome, .. } in functions {
        let findings: Vec<_> = match &outcome.report.verdict {
            // Coverage is of the whole file, most of which is other functions.
            Verdict::Unknown(undecided) if outcome.report.statistics.steps > 0 => {
                unknown(outcome, &Undecided { coverage: Vec::new(), ..undecided.clone() })
            }
            _ => outcome.violations().iter().flat_map(violation).collect(),
        };
        lines.extend(findings.first().map(|_| format!("In {name}:")).into_iter().chain(findings));
    }
    let width = functions.iter().map(|function| function.name.chars().count()).max().unwrap_or(0);
    let mut shared = Vec::new();
    for Checked { name, has_contract, is_cached, outcome, .. } in functions {
        lines.push(format!(
            "{name:width$}  {}{}",
            verdict(outcome),
            if *is_cached { " (cached)" } else { "" }
        ));
        // Without a contract, what is assumed of the parameters is part of the result.
        let own = outcome.report.assumptions.iter().filter(|_| !has_contract && name != "main");
        lines.extend(own.map(|assumption| format!("    Assumed: {assumption}")));
        lines.extend(unreached(outcome));
        shared
            .extend(outcome.report.assumptions.iter().filter(|_| *has_contract || name == "main"));
    }
    let is_own = |it: &Assumption| {
        !shared.contains(&it)
            && functions.iter().any(|function| function.outcome.report.assumptions.contains(it))
    };
    lines.extend(
        whole.report.assumptions.iter().filter(|it| !is_own(it)).map(|it| format!("Assumed: {it}")),
    );
    lines.extend(notes(&whole.report.notes));
    if whole.property != Property::Default {
        lines.push(format!("Checked only {}.", task::property_name(whole.property)));
    }
    let safe = functions
        .iter()
        .filter(|function| matches!(function.outcome.report.verdict, Verdict::Safe))
        .count();
    lines.push(format!(
        "Safe functions: {safe} of {}, {:.2} s",
        functions.len(),
        whole.time.as_secs_f64()
    ));
    lines
}

pub fn closed_loop(closed: &ClosedLoop) -> String {
    format!("The loop at {} in {} {}.", place(&closed.position), closed.function, closed.why())
}

fn violation(found: &Counterexample) -> Vec<String> {
    let rule = found.rule.map(|rule| format!(" ({rule})")).unwrap_or_default();
    let mut lines =
        vec![format!("{}: {}: {}{rule}", place(&found.position), found.kind.0, found.message)];
    lines.extend(source_line(&found.position));
    if !found.stack.is_empty() {
        lines.push("Call stack:".to_owned());
        let frames = found
            .stack
            .iter()
            .map(|call| format!("  {} at {}", call.function, place(&call.position)));
        lines.extend(abridged(frames.collect(), found.frames_left_out, MOST_FRAMES, "frames"));
    }
    let inputs: Vec<_> = inputs(found).into_iter().map(|input| input.1).collect();
    if !inputs.is_empty() {
        lines.push("Inputs, in the order they are read:".to_owned());
        lines.extend(abridged(folded(&inputs), 0, MOST_INPUT_LINES, "lines; --json has them all"));
    }
    lines.push(String::new());
    lines
}

/// A line for each input that a reader needs, with the place that reads it.
pub fn inputs(found: &Counterexample) -> Vec<(&Position, String)> {
    let shown: Vec<_> = found.inputs.iter().filter(|input| is_worth_showing(input)).collect();
    let runs =
        shown.chunk_by(|a, b| is_byte(a) && (&a.name, &a.position) == (&b.name, &b.position));
    runs.map(|run| (&run[0].position, inputs_line(run))).collect()
}

fn test(test: &Test) -> Vec<String> {
    let command = ["To reproduce it without allpaths:".to_owned(), format!("  {}", test.command)];
    [&command[..], &test.notes, &[String::new()]].concat()
}

/// Allocations that succeed and unwritten memory that is all zero are what a reader assumes anyway.
fn is_worth_showing(input: &NamedInput) -> bool {
    match (&input.given, input.source) {
        (Given::Scalar(0), InputSource::AllocationFailure | InputSource::Case) => false,
        (Given::Elements { nonzero, .. }, InputSource::Indeterminate) => !nonzero.is_empty(),
        _ => true,
    }
}

fn is_byte(input: &NamedInput) -> bool {
    matches!((input.scalar, &input.given), (Scalar::Character { .. }, Given::Scalar(_)))
}

/// Characters that one place reads in a row are shown as one string.
fn inputs_line(run: &[&NamedInput]) -> String {
    if let [only] = run {
        return input_line(only);
    }
    let characters = (0..).zip(run).filter_map(|(index, input)| match input.given {
        Given::Scalar(bits @ 1..) => Some((index, bits)),
        _ => None,
    });
    input_line(&NamedInput {
        given: Given::Elements { length: run.len() as u64, nonzero: characters.collect() },
        ..run[0].clone()
    })
}

fn input_line(input: &NamedInput) -> String {
    let (file, line) =
        (input.position.file.file_name().unwrap_or_default().display(), input.position.line);
    let place = if line == 0 { file.to_string() } else { format!("{file}:{line}") };
    let note = match input.source {
        InputSource::AllocationFailure | InputSource::Case => {
            return format!("{}  ({place})", input.name);
        }
        InputSource::Indeterminate => ", never written",
        _ => "",
    };
    format!("{} = {}  ({place}{note})", input.name, values::input(input))
}

/// Writes a line, or a round of a few lines, once with its count when it repeats.
fn folded(mut lines: &[String]) -> Vec<String> {
    let mut folded = Vec::new();
    while !lines.is_empty() {
        let repeats = |length: usize| {
            lines.chunks_exact(length).take_while(|round| *round == &lines[..length]).count()
        };
        let length = (1..=LONGEST_ROUND).find(|length| repeats(*length) > 2).unwrap_or(1);
        let times = repeats(length);
        match (length, times) {
            (_, 1) => folded.push(format!("  {}", lines[0])),
            (1, _) => folded.push(format!("  {}  {} times", lines[0], HumanCount(times as u64))),
            _ => {
                folded.push(format!("  {} times:", HumanCount(times as u64)));
                folded.extend(lines[..length].iter().map(|line| format!("    {line}")));
            }
        }
        lines = &lines[length * times..];
    }
    folded
}

/// `missing` more lines belong in the middle, and were never made.
fn abridged(mut lines: Vec<String>, missing: usize, most: usize, what: &str) -> Vec<String> {
    if lines.len() > most + 1 {
        let left_out = most / 2..lines.len() - most / 2;
        let note = format!("  ... {} more {what}", HumanCount((left_out.len() + missing) as u64));
        lines.splice(left_out, [note]);
    }
    lines
}

fn unknown(outcome: &Outcome, undecided: &Undecided) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, gap) in undecided.gaps.iter().enumerate() {
        match &gap.position {
            Some(position) => lines.push(format!("{}: {}", place(position), outcome.reason(gap))),
            None if index > 0 => lines.push(format!("Also: {}", outcome.reason(gap))),
            None => {}
        }
    }
    lines.extend(undecided.coverage.iter().take(MOST_FILES).map(coverage_line));
    if outcome.limit.is_some() && !undecided.busiest_branches.is_empty() {
        lines.push("The paths piled up at:".to_owned());
        for (position, forks) in &undecided.busiest_branches {
            lines.push(format!("  {}, about {}", place(position), count(*forks, "fork")));
            lines.extend(source_line(position));
        }
    }
    lines.extend(outcome.limit.and_then(|limit| match limit {
        Limit::Time(_) => {
            Some("Try a longer --timeout, or narrow the inputs with assumptions.".to_owned())
        }
        Limit::Memory(_) => {
            Some("Try more --memory, or narrow the inputs with assumptions.".to_owned())
        }
        Limit::Signal => None,
    }));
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

fn source_line(position: &Position) -> Option<String> {
    let line = position.source_line()?;
    Some(format!("{:>6} | {}", position.line, line.chars().take(160).collect::<String>()))
}

fn place(position: &Position) -> String {
    format!("{}:{}", position.file.display(), position.line)
}

fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number), if number == 1 { "" } else { "s" })
}

/// Text from the program must not move the cursor, or forge a verdict on a line of its own.
pub fn printable(line: &str) -> String {
    let shown = |c: char| {
        if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() }
    };
    line.chars().map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_lines_and_rounds_are_written_once() {
        let lines = ["a", "a", "a", "b", "c", "b", "c", "b", "c", "d"].map(String::from);
        assert_eq!(folded(&lines), ["  a  3 times", "  3 times:", "    b", "    c", "  d"]);
    }

    #[test]
    fn control_characters_are_shown_and_not_obeyed() {
        assert_eq!(printable("é\x1b[2J\nSAFE"), "é\\u{1b}[2J\\nSAFE");
    }
}
