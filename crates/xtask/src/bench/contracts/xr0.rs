//! Xr0's own tests, under both tools.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::Result;
use serde_json::Value;

use super::timing::{LIMIT, RUNS};
use crate::measure::measure;

/// A phrase of Xr0's, and those of allpaths that give the same reason. The first that is in a
/// test's `.EXPECTED` counts.
const REASONS: &[(&str, &[&str])] = &[
    ("garbage on heap", &["leak: "]),
    ("states differ", &["that the abstract does not mention"]),
    ("return value must be pointing at something", &["the result is null"]),
    ("return value must be lvalue", &["the result points to a block whose life has ended"]),
    ("return value must be <", &["which the abstract does not allow"]),
    ("must be lvalue (free)", &["was already freed"]),
    ("must be pointing at something (free)", &["that is freed points to no object"]),
    ("must be lvalue (puts)", &["use-after-free: "]),
    ("must be lvalue", &["life has ended, where the setup"]),
    ("must be pointing at something", &["points to no block, where the setup"]),
    ("must be heap allocated", &["does not point to a block from `malloc`"]),
    ("at index", &["has no value, where the setup"]),
    ("must point at larger block", &["is too small"]),
    ("precondition failure", &["which the setup does not allow"]),
    ("invariant failure", &["does not keep its invariant"]),
    ("cannot verify", &["` does not hold"]),
    ("abstracts mismatch", &["disagrees with"]),
    ("missing definition", &["has no definition"]),
    ("multiple definitions", &["redefinition of"]),
    ("setup preconditions must be decidable", &["a setup cannot start with a branch"]),
    ("cannot return int as void", &["in function returning void"]),
    ("is not an lvalue", &["use-after-free: "]),
    ("stack frame doesn't exist", &["its lifetime ended"]),
    ("is rconst not lvalue", &["null-deref: ", "invalid-pointer: "]),
    ("cannot add to invalid pointer", &["null-deref: ", "invalid-pointer: "]),
    // A freed block has no values either.
    ("has no value", &["uninitialized: ", "use-after-free: read"]),
    ("out of bounds", &["out-of-bounds: "]),
];

pub fn run(allpaths: &Path, checkout: &Path) -> Result<()> {
    let root = checkout.join("tests/0v");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name() {
        let path = entry?.into_path();
        let is_test = path.extension().is_some_and(|it| it == "x")
            && !path.to_string_lossy().contains("topological");
        files.extend(is_test.then_some(path));
    }
    let (mut right, mut times) = ([0; 2], [[Duration::ZERO; 2]; 2]);
    for file in &files {
        let (mut own, mut other) = (Command::new(allpaths), Command::new(checkout.join("bin/0v")));
        own.args(["verify", "--json", "--no-cache"]).arg(file);
        other.arg("-I").arg(checkout.join("libx")).arg(file);
        let (name, must_fail) =
            (file.strip_prefix(&root)?.display(), file.to_string_lossy().contains("FAIL"));
        let output = own.output()?;
        let is_right = match (must_fail, output.status.code()) {
            (false, status) => status == Some(0),
            (true, Some(1 | 2)) => {
                let expected =
                    std::fs::read_to_string(file.with_extension("x.EXPECTED")).unwrap_or_default();
                gives_reason(&expected, &output.stdout, &String::from_utf8_lossy(&output.stderr))
            }
            (true, _) => false,
        };
        let is_other_right = other.output()?.status.success() != must_fail;
        for (tool, (title, is_right, mut command)) in
            [("allpaths", is_right, own), ("Xr0", is_other_right, other)].into_iter().enumerate()
        {
            right[tool] += usize::from(is_right);
            if !is_right {
                println!("- {title} differs on `{name}`");
            }
            let runs = (0..RUNS)
                .map(|_| measure(command.stderr(Stdio::null()), LIMIT))
                .collect::<Result<Vec<_>>>()?;
            times[tool][0] += runs.iter().map(|run| run.wall).min().unwrap_or_default();
            times[tool][1] += runs.iter().map(|run| run.cpu).min().unwrap_or_default();
        }
    }
    println!("\n| Tool | As named, of {} | Wall s | CPU s |\n|---|---|---|---|", files.len());
    for ((title, right), [wall, cpu]) in ["allpaths", "Xr0"].into_iter().zip(right).zip(times) {
        println!("| {title} | {right} | {:.2} | {:.2} |", wall.as_secs_f64(), cpu.as_secs_f64());
    }
    println!();
    Ok(())
}

/// Whether the first rejection is for the expected reason, and in the function that is named with
/// it.
fn gives_reason(expected: &str, report: &[u8], error: &str) -> bool {
    // Some tests expect no reason in particular.
    if matches!(expected.trim(), "" | "TODO") {
        return true;
    }
    let Some((_, phrases)) = REASONS.iter().find(|(phrase, _)| expected.contains(phrase)) else {
        return false;
    };
    let report: Value = serde_json::from_slice(report).unwrap_or_default();
    let mut functions = report["functions"].as_array().into_iter().flatten();
    let Some(function) = functions.find(|function| function["report"]["verdict"] == "violation")
    else {
        return phrases.iter().any(|phrase| error.contains(phrase));
    };
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let violation = &function["report"]["violations"][0];
    let message = format!("{}: {}", text(&violation["kind"]), text(&violation["message"]));
    let named =
        expected.rsplit_once(" (").map_or(expected, |(_, last)| last).split([' ', ':', ')']).next();
    named == function["name"].as_str() && phrases.iter().any(|phrase| message.contains(phrase))
}
