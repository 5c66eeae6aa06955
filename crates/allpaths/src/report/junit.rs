//! JUnit XML, as CI servers read it. Each test, function or harness is a test case.

use super::text;
use crate::outcome::{Outcome, Verdict};
use std::collections::BTreeMap;

/// The suite of the names that have no class.
const OWN_NAME: &str = "allpaths";

struct Case<'a> {
    name: &'a str,
    outcome: &'a Outcome,
    /// The element that says how it did not pass.
    problem: Option<&'static str>,
}

/// UNKNOWN is an error, so that no one takes it for a pass. If it is allowed, the case is skipped.
pub fn xml(whole: &Outcome, allows_unknown: bool) -> String {
    let functions = whole.functions.iter().map(|it| (split(&it.name), &it.outcome, false));
    let harnesses =
        whole.harnesses.iter().map(|it| ((OWN_NAME, &*it.name), &it.outcome, it.error.is_some()));
    let mut parts: Vec<_> = functions.chain(harnesses).collect();
    if parts.is_empty() {
        parts.push(((OWN_NAME, "verify"), whole, false));
    }
    let mut suites = BTreeMap::<_, Vec<_>>::new();
    for ((class, name), outcome, is_unreadable) in parts {
        let problem = match outcome.verdict {
            Verdict::Safe => None,
            Verdict::Violation => Some("failure"),
            Verdict::Unknown if allows_unknown && !is_unreadable => Some("skipped"),
            Verdict::Unknown => Some("error"),
        };
        suites.entry(class).or_default().push(Case { name, outcome, problem });
    }
    let mut lines = vec![r#"<?xml version="1.0" encoding="UTF-8"?>"#.to_owned()];
    lines.push(format!(r#"<testsuites name="{OWN_NAME}" {}>"#, totals(suites.values().flatten())));
    for (class, cases) in &suites {
        let class = escaped(class);
        lines.push(format!(r#"  <testsuite name="{class}" {}>"#, totals(cases.iter())));
        lines.extend(cases.iter().map(|case| test_case(&class, case)));
        lines.push("  </testsuite>".to_owned());
    }
    lines.join("\n") + "\n</testsuites>\n"
}

/// A method's class, and the rest of its name.
fn split(name: &str) -> (&str, &str) {
    match name[..name.find('(').unwrap_or(name.len())].rfind('.') {
        Some(dot) => (&name[..dot], &name[dot + 1..]),
        None => (OWN_NAME, name),
    }
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case<'a>>) -> String {
    let cases: Vec<_> = cases.collect();
    let count = |problem| cases.iter().filter(|case| case.problem == Some(problem)).count();
    let [failures, errors, skipped] = ["failure", "error", "skipped"].map(count);
    let (tests, time) = (cases.len(), cases.iter().map(|case| seconds(case)).sum::<f64>());
    let counts = format!(r#"tests="{tests}" failures="{failures}" errors="{errors}""#);
    format!(r#"{counts} skipped="{skipped}" time="{time:.3}""#)
}

fn seconds(case: &Case) -> f64 {
    case.outcome.statistics.time.as_secs_f64()
}

fn test_case(class: &str, case: &Case) -> String {
    let (name, time) = (escaped(case.name), seconds(case));
    let start = format!(r#"    <testcase classname="{class}" name="{name}" time="{time:.3}""#);
    let Some(element) = case.problem else { return start + "/>" };
    let (kind, message) = match case.outcome.violations.first() {
        Some(found) => (&*found.kind, format!("{}: {}", found.location, found.message)),
        None => ("unknown", format!("UNKNOWN: {}", case.outcome.reasons[0].message)),
    };
    let [kind, message, report] = [kind, &message, &text(case.outcome)].map(escaped);
    let kind = if element == "skipped" { String::new() } else { format!(r#" type="{kind}""#) };
    let problem = format!(r#"<{element}{kind} message="{message}">{report}</{element}>"#);
    format!("{start}>\n      {problem}\n    </testcase>")
}

/// XML cannot hold most control characters, even escaped.
fn escaped(text: &str) -> String {
    let is_forbidden =
        |it: char| matches!(it, '\u{fffe}' | '\u{ffff}') || (it.is_control() && it != '\n');
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace(is_forbidden, "\u{fffd}")
}
