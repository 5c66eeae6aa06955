//! Keeps lists short enough for a screen.

use crate::outcome::Location;
use indicatif::HumanCount;

/// The longest group of lines that is folded when it repeats.
const LONGEST_ROUND: usize = 8;
const WIDTH: usize = 100;

/// A part's findings under its name, if it has any.
pub(super) fn section(name: &str, mut findings: Vec<String>) -> Vec<String> {
    if !findings.is_empty() {
        findings.insert(0, format!("In {name}:"));
    }
    findings
}

/// Writes a line, or a round of a few lines, once with its count when it repeats.
pub(super) fn folded(mut lines: &[String]) -> Vec<String> {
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
pub(super) fn abridged(
    mut lines: Vec<String>,
    missing: usize,
    most: usize,
    what: &str,
) -> Vec<String> {
    if lines.len() > most + 1 {
        let left_out = most / 2..lines.len() - most / 2;
        let note = format!("  ... {} more {what}", HumanCount((left_out.len() + missing) as u64));
        lines.splice(left_out, [note]);
    }
    lines
}

pub(super) fn source_line(location: &Location) -> Option<String> {
    let line = location.source_line()?;
    Some(format!("{:>6} | {}", location.line, line.chars().take(160).collect::<String>()))
}

pub(super) fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(number), if number == 1 { "" } else { "s" })
}

pub(super) fn some_of(names: &[&str]) -> String {
    match names {
        [first, second, others @ ..] if others.len() > 1 => {
            format!("{first}, {second} and {} others", others.len())
        }
        _ => names.join(", "),
    }
}

/// The names with commas between them, in indented lines.
pub(super) fn wrapped(names: &[&str]) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for name in names {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() + 3 <= WIDTH => *line += &format!(", {name}"),
            last => {
                last.into_iter().for_each(|line| line.push(','));
                lines.push(format!("  {name}"));
            }
        }
    }
    lines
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
