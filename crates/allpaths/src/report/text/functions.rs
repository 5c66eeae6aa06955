//! The report on a program that was verified one function at a time.

use super::{
    findings::{shared_preconditions, test, violation},
    lines::{abridged, section, some_of, wrapped},
    summary::{assumed, notes, only_property, seconds, unreached, verdict},
    unknown::unknown,
};
use crate::outcome::{Cause, Function, Outcome, Verdict};
use std::collections::BTreeMap;

/// More functions than these are listed by their verdicts, and not one to a line.
const MOST_LISTED: usize = 12;
const MOST_REASON_LINES: usize = 12;
const MOST_ASSUMPTIONS: usize = 12;

/// Each finding once, and then the functions' verdicts.
pub(super) fn functions(whole: &Outcome) -> Vec<String> {
    let (mut lines, functions) = (Vec::new(), &whole.functions);
    for (index, found) in whole.violations.iter().enumerate() {
        let has_it =
            |it: &&Function| it.outcome.violations.iter().any(|own| own.is_same_finding(found));
        let names: Vec<_> = functions.iter().filter(has_it).map(|it| &*it.name).collect();
        lines.extend(section(&some_of(&names), violation(found)));
        lines.extend(whole.tests.get(index).into_iter().flat_map(test));
    }
    let guessed = functions
        .iter()
        .flat_map(|it| it.outcome.preconditions.iter().map(|found| (&*it.name, found)));
    lines.extend(shared_preconditions(guessed));
    let is_library = functions.len() > MOST_LISTED && !functions.iter().any(|it| it.has_contract);
    lines.extend(if is_library { by_verdict(functions) } else { one_to_a_line(whole) });
    lines.extend(notes(&whole.notes));
    lines.extend(only_property(whole));
    let safe = functions.iter().filter(|function| function.outcome.is_safe()).count();
    let noun = if functions.iter().any(|it| it.is_test) { "tests" } else { "functions" };
    lines.push(format!("Safe {noun}: {safe} of {}, {:.2} s", functions.len(), seconds(whole)));
    lines
}

fn one_to_a_line(whole: &Outcome) -> Vec<String> {
    let (mut lines, functions) = (Vec::new(), &whole.functions);
    for Function { name, outcome, .. } in functions {
        let is_explained = !outcome.bounds.is_empty() || !outcome.preconditions.is_empty();
        if outcome.verdict == Verdict::Unknown && outcome.statistics.steps > 0 && !is_explained {
            // Coverage is of the whole file, most of which is other functions.
            lines.extend(section(name, unknown(outcome, &[])));
        }
    }
    // Without a contract, what one function alone assumes of its parameters is part of its result.
    let owner = |sentence: &String| {
        let mut having = functions.iter().filter(|it| it.outcome.assumptions.contains(sentence));
        let only = having.next().filter(|_| having.next().is_none());
        only.filter(|it| !it.has_contract && it.name != "main").map(|it| &it.name)
    };
    let width = functions.iter().map(|function| function.name.chars().count()).max().unwrap_or(0);
    for Function { name, is_cached, outcome, .. } in functions {
        let cached = if *is_cached { " (cached)" } else { "" };
        lines.push(format!("{name:width$}  {}{cached}", verdict(outcome)));
        let own = outcome.assumptions.iter().filter(|it| owner(it) == Some(name));
        lines.extend(own.map(|it| format!("    {}", assumed(it))));
        lines.extend(unreached(outcome));
    }
    lines.extend(whole.assumptions.iter().filter(|it| owner(it).is_none()).map(assumed));
    lines
}

fn by_verdict(functions: &[Function]) -> Vec<String> {
    let (mut groups, mut reasons) = (<[Vec<&str>; 4]>::default(), BTreeMap::<_, Vec<&str>>::new());
    // Nobody looks for the name of a test that passes.
    let listed = functions.iter().filter(|it| !it.is_test || !it.outcome.is_safe());
    for Function { name, outcome, .. } in listed {
        match (outcome.verdict, outcome.reasons.first()) {
            (Verdict::Violation, _) => groups[0].push(name),
            (_, None) => groups[1].push(name),
            (_, Some(reason)) if reason.cause == Cause::Bounded => groups[2].push(name),
            (_, Some(reason)) if reason.cause == Cause::Precondition => groups[3].push(name),
            (_, Some(reason)) => reasons.entry(&reason.message).or_default().push(name),
        }
    }
    let titles = [
        "VIOLATION",
        "SAFE",
        "No violation within a bound, which --only NAME shows",
        "With a precondition",
    ];
    let mut lines = Vec::new();
    for (title, names) in titles.iter().zip(&groups).filter(|it| !it.1.is_empty()) {
        lines.push(format!("{title} ({}):", names.len()));
        lines.extend(wrapped(names));
    }
    if !reasons.is_empty() {
        lines.push(format!("UNKNOWN ({}):", reasons.values().map(Vec::len).sum::<usize>()));
        let each = reasons.iter().map(|(reason, names)| format!("  {}: {reason}", some_of(names)));
        lines.extend(abridged(
            each.collect(),
            0,
            MOST_REASON_LINES,
            "reasons; --json has them all",
        ));
    }
    lines.extend(assumptions_of_proofs(functions));
    lines
}

/// Each once, and those first that the most functions share.
fn assumptions_of_proofs(functions: &[Function]) -> Vec<String> {
    let mut having = BTreeMap::<&String, Vec<&str>>::new();
    for Function { name, outcome, .. } in functions {
        if outcome.is_safe() || !outcome.bounds.is_empty() {
            outcome.assumptions.iter().for_each(|it| having.entry(it).or_default().push(name));
        }
    }
    let mut having = Vec::from_iter(having);
    having.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let line = |(sentence, names): &(&String, Vec<&str>)| {
        format!("{} ({})", assumed(sentence), some_of(names))
    };
    let mut lines: Vec<_> = having.iter().take(MOST_ASSUMPTIONS).map(line).collect();
    if having.len() > MOST_ASSUMPTIONS {
        lines.push(format!(
            "  ... {} more assumptions; --json has them all",
            having.len() - MOST_ASSUMPTIONS
        ));
    }
    lines
}
