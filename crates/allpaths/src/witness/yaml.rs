//! Witnesses of format 2.0, for C. Every string is written as JSON writes it, which YAML reads too.

use super::{
    invariants::Invariant,
    task::{Task, sha256},
};
use crate::VERSION;
use allpaths_machine::{Counterexample, Position};
use serde_json::Value;
use std::path::Path;

pub fn violation(task: &Task, found: &Counterexample) -> String {
    let waypoint = |kind: &str, position: &Position, constraint: &str| {
        let location = location(position);
        format!(
            "  - segment:\n    - waypoint:\n        type: {kind}\n        action: follow\n        \
             location: {location}\n{constraint}"
        )
    };
    let returns = task.nondet_calls(&found.inputs).into_iter().map(|call| {
        let value = quoted(&format!("\\result {}", call.constraint));
        let constraint =
            format!("        constraint: {{format: acsl_expression, value: {value}}}\n");
        waypoint("function_return", &call.closing_parenthesis, &constraint)
    });
    // The target is where the statement starts. With no column, that is the leftmost place that
    // fits.
    let target = waypoint("target", &Position { column: 0, ..found.position.clone() }, "");
    entry("violation_sequence", task, &returns.chain([target]).collect::<String>())
}

pub fn correctness(task: &Task, invariants: &[Invariant]) -> String {
    let items = invariants.iter().map(|invariant| {
        let (location, value) = (location(&invariant.keyword), quoted(&invariant.condition));
        format!(
            "  - invariant:\n      type: loop_invariant\n      location: {location}\n      value: \
             {value}\n      format: c_expression\n"
        )
    });
    entry("invariant_set", task, &items.collect::<String>())
}

fn entry(kind: &str, task: &Task, content: &str) -> String {
    let names: Vec<_> = task.files.iter().map(|(file, _)| name(file)).collect();
    let hashes: Vec<_> = task
        .files
        .iter()
        .map(|(file, text)| format!("{}: \"{}\"", name(file), sha256(text)))
        .collect();
    let (names, hashes, specification) =
        (names.join(", "), hashes.join(", "), quoted(task.specification));
    let (time, model) = (&task.time, if task.is_32_bit { "ILP32" } else { "LP64" });
    let uuid = uuid(&format!(
        "{:?} {} {hashes} {content}",
        std::time::SystemTime::now(),
        std::process::id()
    ));
    let content = if content.is_empty() { " []\n".to_owned() } else { format!("\n{content}") };
    format!(
        "- entry_type: {kind}
  metadata:
    format_version: \"2.0\"
    uuid: \"{uuid}\"
    creation_time: \"{time}\"
    producer: {{name: allpaths, version: \"{VERSION}\"}}
    task:
      input_files: [{names}]
      input_file_hashes: {{{hashes}}}
      specification: {specification}
      data_model: {model}
      language: C
  content:{content}"
    )
}

/// Of version 4, with a hash of `unique` as its random bits.
fn uuid(unique: &str) -> String {
    let hex = sha256(unique.as_bytes());
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}

fn location(Position { file, line, column }: &Position) -> String {
    let column = if *column > 0 { format!(", column: {column}") } else { String::new() };
    format!("{{file_name: {}, line: {line}{column}}}", name(file))
}

fn name(file: &Path) -> String {
    quoted(&file.to_string_lossy())
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
