//! SARIF 2.1.0, for code scanning. A violation is a result, and a reason for UNKNOWN is a
//! notification.

use super::text;
use crate::{
    VERSION,
    outcome::{Location, Outcome, Reason, Violation},
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};
use std::{
    collections::BTreeSet,
    path::{Component, Path, PathBuf},
};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// GitHub refuses a result whose flow has more than 10,000 steps.
const MOST_STEPS: usize = 500;
/// Stands for the current folder.
const ROOT: &str = "%SRCROOT%";

pub fn sarif(outcome: &Outcome) -> String {
    let kinds: BTreeSet<_> = outcome.violations.iter().map(|found| &found.kind).collect();
    let rules = kinds.iter().map(
        |kind| json!({"id": kind, "shortDescription": message(&format!("Violation: {kind}"))}),
    );
    let driver = json!({"name": "allpaths", "version": VERSION, "rules": Value::from_iter(rules)});
    let notifications = notifications(outcome);
    let mut document = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "invocations": [{
                "executionSuccessful": notifications.is_empty(),
                "toolExecutionNotifications": notifications,
            }],
            "columnKind": "utf16CodeUnits",
            "results": Value::from_iter(outcome.violations.iter().map(result)),
            "properties": {
                "assumptions": outcome.assumptions,
                "notes": text::notes(&outcome.notes),
            },
        }],
    });
    if let Ok(folder) = std::env::current_dir() {
        document["runs"][0]["originalUriBaseIds"] = json!({ROOT: {"uri": uri(&folder.join(""))}});
    }
    format!("{document:#}\n")
}

fn notifications(whole: &Outcome) -> Vec<Value> {
    // The whole sums up the reasons of its parts, but not beside a violation, and without the cause
    // of an error.
    if !whole.reasons.is_empty() && whole.harnesses.iter().all(|harness| harness.error.is_none()) {
        return whole.reasons.iter().map(|reason| notification("warning", reason)).collect();
    }
    let harnesses = whole.harnesses.iter().map(|harness| {
        let level = if harness.error.is_some() { "error" } else { "warning" };
        (level, &harness.name, &harness.outcome)
    });
    let functions = whole.functions.iter().map(|it| ("warning", &it.name, &it.outcome));
    let mut notifications = Vec::new();
    for (level, name, part) in harnesses.chain(functions) {
        for reason in &part.reasons {
            notifications.push(notification(level, &reason.of_part(name)));
        }
    }
    notifications
}

fn notification(level: &str, reason: &Reason) -> Value {
    let locations = Value::from_iter(reason.location.iter().map(|at| location(at, None)));
    let text = format!("UNKNOWN: {}", reason.message);
    json!({"level": level, "message": message(&text), "locations": locations})
}

fn result(found: &Violation) -> Value {
    let what = text::what_is_wrong(found);
    let inputs = text::inputs(found);
    let inputs =
        inputs.iter().take(MOST_STEPS).map(|(at, line)| step(at, &format!("Input: {line}"), 0));
    let calls: Vec<_> = found.stack.windows(2).take(MOST_STEPS).collect();
    let calls = calls.iter().rev().enumerate().map(|(depth, pair)| {
        step(&pair[1].location, &format!("{} calls {}", pair[1].function, pair[0].function), depth)
    });
    let last = step(&found.location, &what, calls.len());
    let steps = Value::from_iter(inputs.chain(calls).chain([last]));
    let frames = found.stack.iter().take(MOST_STEPS);
    let frames =
        frames.map(|call| json!({"location": location(&call.location, Some(&call.function))}));
    let mut stack = json!({"frames": Value::from_iter(frames)});
    if found.stack.len() > MOST_STEPS {
        stack["message"] =
            message(&format!("The innermost {MOST_STEPS} of {} frames", found.stack.len()));
    }
    json!({
        "ruleId": found.kind,
        "level": "error",
        "message": message(&what),
        "locations": [location(&found.location, None)],
        "codeFlows": [{"threadFlows": [{"locations": steps}]}],
        "stacks": [stack],
    })
}

fn step(at: &Location, text: &str, depth: usize) -> Value {
    json!({"location": location(at, Some(text)), "nestingLevel": depth})
}

/// Has no column: SARIF counts characters, and compilers count bytes.
fn location(at: &Location, text: Option<&str>) -> Value {
    let mut location = json!({"physicalLocation": {"artifactLocation": artifact(&at.file)}});
    if at.line > 0 {
        location["physicalLocation"]["region"] = json!({"startLine": at.line});
    }
    if let Some(text) = text {
        location["message"] = message(text);
    }
    location
}

/// A source of the library, which is not on the disk, is relative to no folder.
fn artifact(file: &Path) -> Value {
    // A consumer may not resolve `..` (3.10.2).
    let goes_up = file.components().any(|part| part == Component::ParentDir);
    let file =
        goes_up.then(|| file.canonicalize().ok()).flatten().unwrap_or_else(|| file.to_owned());
    let relative = std::env::current_dir()
        .ok()
        .and_then(|folder| file.strip_prefix(folder).ok())
        .unwrap_or(&file);
    let path: PathBuf = relative.components().filter(|part| *part != Component::CurDir).collect();
    let mut artifact = json!({"uri": uri(&path)});
    if path.is_relative() && path.exists() {
        artifact["uriBaseId"] = ROOT.into();
    }
    artifact
}

fn uri(path: &Path) -> String {
    let scheme = if path.is_absolute() { "file://" } else { "" };
    format!("{scheme}{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED_IN_PATHS))
}

/// In SARIF `{0}` is a placeholder (3.11.5), and `[a](b)` is a link (3.11.6).
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}
