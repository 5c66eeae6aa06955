//! The lines that end every report: what the verdict leaves out, and the verdict.

use super::lines::abridged;
use crate::{
    outcome::{Note, Outcome, Verdict},
    property::property_name,
};
use allpaths_frontend::Property;
use allpaths_machine::Topic;
use std::fmt::Display;

const MOST_NOTES: usize = 10;

pub(super) fn verdict(outcome: &Outcome) -> String {
    match outcome.verdict {
        Verdict::Safe => "SAFE".to_owned(),
        Verdict::Violation => {
            let first = &outcome.violations[0];
            format!("VIOLATION: {} at {}", first.kind, first.location)
        }
        Verdict::Unknown => format!("UNKNOWN: {}", outcome.reasons[0].message),
    }
}

pub(super) fn assumed(assumption: impl Display) -> String {
    format!("Assumed: {assumption}")
}

pub(super) fn only_property(outcome: &Outcome) -> Option<String> {
    let is_limited = outcome.property != Property::Default;
    is_limited.then(|| format!("Checked only {}.", property_name(outcome.property)))
}

pub(super) fn seconds(outcome: &Outcome) -> f64 {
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
pub(super) fn unreached(part: &Outcome) -> impl Iterator<Item = String> {
    let own = part.notes.iter().filter(|note| note.topic == Topic::Unreached);
    notes(own).into_iter().map(|line| format!("    {line}"))
}
