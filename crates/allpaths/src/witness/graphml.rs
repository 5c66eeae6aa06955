//! Violation witnesses of format 1.0: a chain of states, with an edge for each input.

use super::task::{Nondet, Task, sha256};
use crate::{VERSION, load::SourceLanguage};
use allpaths_ir::{Format, InputSource, Scalar};
use allpaths_machine::{Counterexample, Given, NamedInput, Position};

/// Each key's id, its attribute's name, what it is for, and its type.
const KEYS: [(&str, &str, &str, &str); 16] = [
    ("witness-type", "witness-type", "graph", "string"),
    ("sourcecodelang", "sourcecodeLanguage", "graph", "string"),
    ("producer", "producer", "graph", "string"),
    ("specification", "specification", "graph", "string"),
    ("programfile", "programFile", "graph", "string"),
    ("programhash", "programHash", "graph", "string"),
    ("architecture", "architecture", "graph", "string"),
    ("creationtime", "creationTime", "graph", "string"),
    ("entry", "isEntryNode", "node", "boolean"),
    ("violation", "isViolationNode", "node", "boolean"),
    ("originfile", "originFileName", "edge", "string"),
    ("startline", "startline", "edge", "int"),
    ("assumption", "assumption", "edge", "string"),
    ("assumption.scope", "assumption.scope", "edge", "string"),
    ("assumption.resultfunction", "assumption.resultfunction", "edge", "string"),
    ("witness-format-version", "witness-format-version", "graph", "string"),
];

pub fn violation(task: &Task, found: &Counterexample) -> String {
    let (language, mut edges): (_, Vec<_>) = match task.language {
        SourceLanguage::Java => ("Java", found.inputs.iter().filter_map(java_edge).collect()),
        SourceLanguage::C => {
            let edge = |call: Nondet| {
                returning(
                    &call.closing_parenthesis,
                    call.function,
                    &format!("\\result {}", call.constraint),
                )
            };
            ("C", task.nondet_calls(&found.inputs).into_iter().map(edge).collect())
        }
    };
    // An edge with no guard matches any step. A leak shows later than at the line that it is
    // reported at.
    edges.push(if task.language == SourceLanguage::Java {
        place(&found.position)
    } else {
        String::new()
    });
    let has_entry = |file: &&(std::path::PathBuf, _)| {
        found.stack.last().is_some_and(|call| call.position.file == file.0)
    };
    let (file, text) = task.files.iter().find(has_entry).unwrap_or(&task.files[0]);
    let about = [
        ("witness-format-version", "1.0"),
        ("witness-type", "violation_witness"),
        ("sourcecodelang", language),
        ("producer", &format!("allpaths {VERSION}")),
        ("specification", task.specification),
        ("programfile", &file.to_string_lossy()),
        ("programhash", &sha256(text)),
        ("architecture", if task.is_32_bit { "32bit" } else { "64bit" }),
        ("creationtime", &task.time),
    ];
    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    xml += "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\" \
            xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n";
    for (id, name, owner, ty) in KEYS {
        let default = if ty == "boolean" { "<default>false</default>" } else { "" };
        xml += &format!(
            "  <key id=\"{id}\" attr.name=\"{name}\" for=\"{owner}\" \
             attr.type=\"{ty}\">{default}</key>\n"
        );
    }
    xml += "  <graph edgedefault=\"directed\">\n";
    xml.extend(about.map(|(key, value)| format!("    {}\n", data(key, value))));
    xml += &format!("    <node id=\"n0\">{}</node>\n", data("entry", "true"));
    for (source, edge) in edges.iter().enumerate() {
        let target = source + 1;
        let mark = if target == edges.len() { data("violation", "true") } else { String::new() };
        xml += &format!("    <node id=\"n{target}\">{mark}</node>\n");
        xml += &format!("    <edge source=\"n{source}\" target=\"n{target}\">{edge}</edge>\n");
    }
    xml + "  </graph>\n</graphml>\n"
}

/// Validators pick the values out with regular expressions, which know neither an exponent nor `L`.
fn java_edge(input: &NamedInput) -> Option<String> {
    let scalar = input.scalar;
    let (ty, assumption) = match (&input.given, scalar) {
        _ if input.source != InputSource::Requested => return None,
        (Given::Elements { length, nonzero }, _) => {
            let mut characters = vec![0; usize::try_from(*length).ok()?];
            nonzero.iter().for_each(|(index, bits)| characters[*index as usize] = *bits);
            let text: String = characters.iter().map(|bits| scalar.escaped(*bits)).collect();
            ("String", format!("\\result.equals(\"{text}\")"))
        }
        (Given::Scalar(bits), Scalar::Bool) => {
            ("Boolean", format!("\\result == {}", scalar.literal(*bits)))
        }
        (Given::Scalar(bits), Scalar::Character { .. }) => ("Char", format!("\\result == {bits}")),
        (Given::Scalar(bits), Scalar::Signed(width)) => {
            let (ty, suffix) = match width.bits() {
                8 => ("Byte", ""),
                16 => ("Short", ""),
                32 => ("Int", ""),
                _ => ("Long", "l"),
            };
            (ty, format!("\\result == {}{suffix}", width.signed(*bits)))
        }
        (Given::Scalar(bits), Scalar::Float(Format::Single)) => {
            ("Float", java_float("Float", 'f', &f32::from_bits(*bits as u32).to_string()))
        }
        (Given::Scalar(bits), Scalar::Float(_)) => {
            ("Double", java_float("Double", 'd', &f64::from_bits(*bits as u64).to_string()))
        }
        // A string's length, which its characters imply.
        _ => return None,
    };
    // `\result` needs no scope, but validators skip an edge whose scope does not name its file's
    // class.
    let scope = data("assumption.scope", &input.position.file.file_stem()?.to_string_lossy());
    Some(
        returning(
            &input.position,
            &format!("org.sosy_lab.sv_benchmarks.Verifier.nondet{ty}"),
            &assumption,
        ) + &scope,
    )
}

fn java_float(class: &str, suffix: char, decimal: &str) -> String {
    match decimal {
        "NaN" | "inf" | "-inf" => {
            format!(
                "{class}.compare(\\result, {class}.parse{class}(\"{}\")) == 0",
                decimal.replace("inf", "Infinity")
            )
        }
        _ => format!("\\result == {decimal}{suffix}"),
    }
}

fn returning(position: &Position, function: &str, assumption: &str) -> String {
    place(position) + &data("assumption", assumption) + &data("assumption.resultfunction", function)
}

fn place(position: &Position) -> String {
    let line = if position.line > 0 {
        data("startline", &position.line.to_string())
    } else {
        String::new()
    };
    data("originfile", &position.file.to_string_lossy()) + &line
}

/// XML cannot hold a control character, even escaped.
fn data(key: &str, text: &str) -> String {
    let text = text
        .replace('\n', " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(char::is_control, "\u{fffd}");
    format!("<data key=\"{key}\">{text}</data>")
}
