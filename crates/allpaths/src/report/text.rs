//! The report for people. Its last line is the verdict, and a violation fits on one screen.

use super::advice::advice;
use crate::{
    outcome::{
        Bits, Cause, Function, Harness, Input, InputType, Location, Loop, Note, Outcome, Test,
        Value, Verdict, Violation, values,
    },
    property::property_name,
    streams::printable,
};
use allpaths_frontend::Property;
use allpaths_ir::InputSource;
use allpaths_machine::Topic;
use allpaths_search::FileCoverage;
use indicatif::HumanCount;
use std::{collections::BTreeSet, fmt::Display};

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
    match outcome.verdict {
        Verdict::Safe => "SAFE".to_owned(),
        Verdict::Violation => {
            let first = &outcome.violations[0];
            format!("VIOLATION: {} at {}", first.kind, first.location)
        }
        Verdict::Unknown => format!("UNKNOWN: {}", outcome.reasons[0].message),
    }
}

fn details(outcome: &Outcome) -> Vec<String> {
    let mut lines = Vec::new();
    match outcome.verdict {
        Verdict::Safe => lines.extend(outcome.loops.iter().map(Loop::sentence)),
        Verdict::Violation => {
            for (index, found) in outcome.violations.iter().enumerate() {
                lines.extend(violation(found));
                lines.extend(outcome.tests.get(index).into_iter().flat_map(test));
            }
        }
        Verdict::Unknown => lines.extend(unknown(outcome, &outcome.evidence.coverage)),
    }
    lines.extend(outcome.assumptions.iter().map(assumed));
    lines.extend(notes(&outcome.notes));
    lines.extend(only_property(outcome));
    let paths = count(outcome.statistics.paths, "path");
    let states = count(outcome.statistics.states, "state");
    lines.push(format!("{paths}, {states} at loop heads, {:.2} s", seconds(outcome)));
    lines
}

fn assumed(assumption: impl Display) -> String {
    format!("Assumed: {assumption}")
}

fn only_property(outcome: &Outcome) -> Option<String> {
    let is_limited = outcome.property != Property::Default;
    is_limited.then(|| format!("Checked only {}.", property_name(outcome.property)))
}

fn seconds(outcome: &Outcome) -> f64 {
    outcome.statistics.time.as_secs_f64()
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
            notes.iter().filter(|note| note.topic == topic).map(|note| match &note.location {
                Some(location) => format!("{title}: {location}: {}", note.message),
                None => format!("{title}: {}", note.message),
            });
        abridged(lines.collect(), 0, MOST_NOTES, "lines; --json has them all")
    };
    titles.into_iter().flat_map(of_topic).collect()
}

/// What one part has not reached is listed under it, since another may have.
fn unreached(part: &Outcome) -> impl Iterator<Item = String> {
    let own = part.notes.iter().filter(|note| note.topic == Topic::Unreached);
    notes(own).into_iter().map(|line| format!("    {line}"))
}

/// Each harness's violations or error, and then a line for each harness.
fn project(whole: &Outcome) -> Vec<String> {
    let (mut lines, harnesses) = (Vec::new(), &whole.harnesses);
    for Harness { name, error, outcome } in harnesses {
        let error = error.iter().flat_map(|cause| cause.lines().chain([""])).map(String::from);
        let findings = outcome.violations.iter().flat_map(violation).chain(error);
        lines.extend(section(name, findings.collect()));
    }
    let width = harnesses.iter().map(|harness| harness.name.chars().count()).max().unwrap_or(0);
    for Harness { name, error, outcome } in harnesses {
        let mut verdict = if error.is_some() { "ERROR".to_owned() } else { verdict(outcome) };
        if outcome.property != Property::Default {
            verdict += &format!(" (only {})", property_name(outcome.property));
        }
        lines.push(format!("{name:width$} {:6.2} s  {verdict}", seconds(outcome)));
        lines.extend(unreached(outcome));
    }
    lines.extend(whole.assumptions.iter().map(assumed));
    lines.extend(notes(&whole.notes));
    let safe = harnesses.iter().filter(|harness| harness.outcome.is_safe()).count();
    lines.push(format!("Safe harnesses: {safe} of {}, {:.2} s", harnesses.len(), seconds(whole)));
    lines
}

/// Each function's findings, and then a line for each function.
fn functions(whole: &Outcome) -> Vec<String> {
    let (mut lines, functions) = (Vec::new(), &whole.functions);
    for Function { name, outcome, .. } in functions {
        let findings = if outcome.verdict == Verdict::Unknown && outcome.statistics.steps > 0 {
            // Coverage is of the whole file, most of which is other functions.
            unknown(outcome, &[])
        } else {
            outcome.violations.iter().flat_map(violation).collect()
        };
        lines.extend(section(name, findings));
    }
    let width = functions.iter().map(|function| function.name.chars().count()).max().unwrap_or(0);
    let (mut own, mut shared) = (BTreeSet::new(), BTreeSet::new());
    for Function { name, has_contract, is_cached, outcome, .. } in functions {
        let cached = if *is_cached { " (cached)" } else { "" };
        lines.push(format!("{name:width$}  {}{cached}", verdict(outcome)));
        if *has_contract || name == "main" {
            shared.extend(&outcome.assumptions);
        } else {
            // Without a contract, what is assumed of the parameters is part of the result.
            own.extend(&outcome.assumptions);
            lines.extend(outcome.assumptions.iter().map(|it| format!("    {}", assumed(it))));
        }
        lines.extend(unreached(outcome));
    }
    let rest = whole.assumptions.iter().filter(|it| shared.contains(it) || !own.contains(it));
    lines.extend(rest.map(assumed));
    lines.extend(notes(&whole.notes));
    lines.extend(only_property(whole));
    let safe = functions.iter().filter(|function| function.outcome.is_safe()).count();
    lines.push(format!("Safe functions: {safe} of {}, {:.2} s", functions.len(), seconds(whole)));
    lines
}

/// A part's findings under its name, if it has any.
fn section(name: &str, mut findings: Vec<String>) -> Vec<String> {
    if !findings.is_empty() {
        findings.insert(0, format!("In {name}:"));
    }
    findings
}

/// The message, with the rule that is broken.
pub fn what_is_wrong(found: &Violation) -> String {
    match &found.rule {
        Some(rule) => format!("{} ({rule})", found.message),
        None => found.message.clone(),
    }
}

fn violation(found: &Violation) -> Vec<String> {
    let mut lines = vec![format!("{}: {}: {}", found.location, found.kind, what_is_wrong(found))];
    lines.extend(source_line(&found.location));
    if !found.stack.is_empty() {
        lines.push("Call stack:".to_owned());
        let frames =
            found.stack.iter().map(|call| format!("  {} at {}", call.function, call.location));
        lines.extend(abridged(
            frames.collect(),
            found.frames_left_out as usize,
            MOST_FRAMES,
            "frames",
        ));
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
pub fn inputs(found: &Violation) -> Vec<(&Location, String)> {
    let shown = found.inputs.iter().filter(|input| is_worth_showing(input));
    let shown: Vec<_> = shown.flat_map(|input| std::iter::repeat_n(input, input.times)).collect();
    let runs =
        shown.chunk_by(|a, b| is_character(a) && (&a.name, &a.location) == (&b.name, &b.location));
    runs.map(|run| (&run[0].location, inputs_line(run))).collect()
}

fn test(test: &Test) -> Vec<String> {
    let command = ["To reproduce it without allpaths:".to_owned(), format!("  {}", test.command)];
    [&command[..], &test.notes, &[String::new()]].concat()
}

/// Allocations that succeed and unwritten memory that is all zero are what a reader assumes anyway.
fn is_worth_showing(input: &Input) -> bool {
    match (&input.value, input.source) {
        (Value::Scalar { bits: Bits(0) }, InputSource::AllocationFailure | InputSource::Case) => {
            false
        }
        (Value::Block { elements, .. }, InputSource::Indeterminate) => !elements.is_empty(),
        _ => true,
    }
}

fn is_character(input: &Input) -> bool {
    input.ty == InputType::Character && matches!(input.value, Value::Scalar { .. })
}

/// Characters that one place reads in a row are shown as one string.
fn inputs_line(run: &[&Input]) -> String {
    let Input { name, source, location, text, .. } = run[0];
    let file = location.file.file_name().unwrap_or_default().display();
    let place =
        if location.line == 0 { file.to_string() } else { format!("{file}:{}", location.line) };
    let note = match source {
        InputSource::AllocationFailure | InputSource::Case => return format!("{name}  ({place})"),
        InputSource::Indeterminate => ", never written",
        _ => "",
    };
    let value = if run.len() == 1 { text } else { &values::characters(run) };
    format!("{name} = {value}  ({place}{note})")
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

fn unknown(outcome: &Outcome, coverage: &[FileCoverage]) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, reason) in outcome.reasons.iter().enumerate() {
        match &reason.location {
            Some(location) => lines.push(format!("{location}: {}", reason.message)),
            None if index > 0 => lines.push(format!("Also: {}", reason.message)),
            None => {}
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

fn source_line(location: &Location) -> Option<String> {
    let line = location.source_line()?;
    Some(format!("{:>6} | {}", location.line, line.chars().take(160).collect::<String>()))
}

fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number), if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_lines_and_rounds_are_written_once() {
        let lines = ["a", "a", "a", "b", "c", "b", "c", "b", "c", "d"].map(String::from);
        assert_eq!(folded(&lines), ["  a  3 times", "  3 times:", "    b", "    c", "  d"]);
    }
}
