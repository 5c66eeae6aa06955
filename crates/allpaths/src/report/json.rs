//! The report for programs, as `docs/reports.md` describes it. Fields may be added, and never
//! change or go.

use super::{Outcome, Verified, values};
use crate::{functions::Checked, task};
use allpaths_ir::{InputSource, Scalar};
use allpaths_machine::{Counterexample, Given, NamedInput, Note, Position, Topic, Verdict};
use serde_json::{Value, json};

pub const FORMAT_VERSION: u32 = 1;
pub const SOURCES: [(InputSource, &str); 7] = [
    (InputSource::Requested, "requested"),
    (InputSource::Parameter, "parameter"),
    (InputSource::AllocationFailure, "allocation-failure"),
    (InputSource::Indeterminate, "indeterminate"),
    (InputSource::Address, "address"),
    (InputSource::Environment, "environment"),
    (InputSource::Case, "case"),
];
pub const TOPICS: [(Topic, &str); 3] = [
    (Topic::Accepted, "accepted"),
    (Topic::Unchecked, "unchecked"),
    (Topic::Unreached, "unreached"),
];

pub fn json(outcome: &Outcome) -> String {
    format!("{}\n", document(outcome))
}

fn document(outcome: &Outcome) -> Value {
    let report = &outcome.report;
    let (verdict, violations, gaps) = match &report.verdict {
        Verdict::Safe => ("safe", &[][..], &[][..]),
        Verdict::Violation(found) => ("violation", &found[..], &[][..]),
        Verdict::Unknown(undecided) => ("unknown", &[][..], &undecided.gaps[..]),
    };
    let reasons =
        gaps.iter().map(|gap| json!({"message": outcome.reason(gap), "location": gap.position.as_ref().map(location)}));
    let loops = report.loops.iter().map(|closed| {
        json!({
            "location": location(&closed.position),
            "function": closed.function,
            "states": closed.states,
            "closed_paths": closed.closed_paths,
            "invariant": closed.invariant.as_ref().map(|facts| Vec::from_iter(facts.iter().map(ToString::to_string))),
            "induction_depth": closed.induction_depth,
        })
    });
    let tests = outcome
        .tests
        .iter()
        .map(|test| json!({"folder": test.folder.to_string_lossy(), "command": test.command, "notes": test.notes}));
    let mut document = json!({
        "version": FORMAT_VERSION,
        "verdict": verdict,
        "property": task::property_name(outcome.property),
        "violations": Value::from_iter(violations.iter().map(violation)),
        "tests": Value::from_iter(tests),
        "reasons": Value::from_iter(reasons),
        "assumptions": outcome.assumptions(),
        "notes": Value::from_iter(report.notes.iter().map(note)),
        "loops": Value::from_iter(loops),
        "statistics": {
            "paths": report.statistics.paths,
            "states": report.statistics.states,
            "steps": report.statistics.steps,
            "seconds": outcome.time.as_secs_f64(),
        },
    });
    if let Some(stamp) = &outcome.stamp {
        document["shard"] = json!(stamp);
    }
    if !outcome.harnesses.is_empty() {
        document["harnesses"] = outcome.harnesses.iter().map(harness).collect();
    }
    if !outcome.functions.is_empty() {
        document["functions"] = outcome.functions.iter().map(function).collect();
    }
    document
}

fn function(Checked { name, position, has_contract, is_cached, outcome, .. }: &Checked) -> Value {
    let at = position.as_ref().map(location);
    json!({"name": name, "location": at, "contract": has_contract, "cached": is_cached, "report": document(outcome)})
}

fn harness(Verified { name, outcome }: &Verified) -> Value {
    json!({"name": name, "error": outcome.error(), "report": document(outcome)})
}

fn location(position: &Position) -> Value {
    json!({"file": position.file.to_string_lossy(), "line": position.line, "column": position.column})
}

fn note(note: &Note) -> Value {
    json!({
        "topic": TOPICS.iter().find(|known| known.0 == note.topic).map(|known| known.1),
        "kind": note.kind,
        "message": note.message,
        "location": note.position.as_ref().map(location),
        "source": note.position.as_ref().and_then(Position::source_line),
    })
}

fn violation(found: &Counterexample) -> Value {
    let stack = found
        .stack
        .iter()
        .map(|call| json!({"function": call.function, "location": location(&call.position)}));
    let runs = found
        .inputs
        .chunk_by(|a, b| (&a.name, &a.position, &a.given) == (&b.name, &b.position, &b.given));
    json!({
        "kind": found.kind.0,
        "message": found.message,
        "rule": found.rule,
        "location": location(&found.position),
        "source": found.position.source_line(),
        "stack": Value::from_iter(stack),
        "frames_left_out": found.frames_left_out,
        "inputs": Value::from_iter(runs.map(|run| input(&run[0], run.len()))),
    })
}

fn input(input: &NamedInput, times: usize) -> Value {
    let source = SOURCES.iter().find(|known| known.0 == input.source).map(|known| known.1);
    let ty = match input.scalar {
        Scalar::Bool => "bool",
        Scalar::Signed(_) => "signed",
        Scalar::Unsigned(_) => "unsigned",
        Scalar::Character { .. } => "character",
        Scalar::Float(_) => "float",
    };
    let mut described = json!({
        "name": input.name,
        "source": source,
        "location": location(&input.position),
        "type": ty,
        "width": input.scalar.width().bits(),
        "text": values::input(input),
        "times": times,
    });
    match &input.given {
        Given::Scalar(bits) => described["bits"] = format!("{bits:#x}").into(),
        Given::Elements { length, nonzero } => {
            described["length"] = (*length).into();
            described["elements"] =
                nonzero.iter().map(|(index, bits)| json!([index, format!("{bits:#x}")])).collect();
        }
        Given::Symbol(..) => {}
    }
    described
}
