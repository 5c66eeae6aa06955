//! `--html`: one page that needs no other file. The data is JSON, and the script puts it on the
//! page as text only.

use super::text;
use crate::{inputs::Inputs, load, outcome::Outcome, template::fill};
use allpaths_debug::{Recording, Target};
use allpaths_ir::Optimise;
use allpaths_machine::{Counterexample, KnownFinding, Position};
use allpaths_search::Ending;
use anyhow::{Result, anyhow};
use serde_json::{Value, json};
use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    time::Duration,
};

/// How many violations can be stepped through, how far to either side of each, and how long
/// recording them may take.
const MOST_RECORDINGS: usize = 10;
const MOST_STEPS: u64 = 1000;
const RECORDING_TIME: Duration = Duration::from_secs(20);
const LARGEST_SOURCE: u64 = 8 << 20;

pub fn page(outcome: &Outcome, inputs: &Inputs) -> Result<String> {
    let (evidence, mut files) = (&outcome.evidence, Files::default());
    let survey = evidence.survey.clone().unwrap_or_default();
    let recordings = record(&evidence.counterexamples, inputs)?;
    let violations = evidence.counterexamples.iter().enumerate().map(|(index, found)| {
        let recording = recordings.get(index).and_then(Option::as_ref);
        let steps = recording.iter().flat_map(|recording| &recording.moments).map(|moment| {
            json!({
                "at": files.place(&moment.position),
                "title": moment.title,
                "state": moment.state,
                "note": moment.note,
            })
        });
        json!({
            "steps": Value::from_iter(steps),
            "opening": recording.map_or(0, |recording| recording.opening),
            "title": format!("{}: {}", found.kind.0, found.message),
            "at": files.place(&found.position),
        })
    });
    let violations = Value::from_iter(violations);
    let coverage = survey
        .coverage
        .iter()
        .map(|file| json!({"file": files.index(&file.file), "lines": file.lines}));
    let coverage = Value::from_iter(coverage);
    // Without a proof, a loop may have closed some of its paths and not others.
    let loops = outcome.loops.iter().filter(|_| outcome.is_safe());
    let loops = loops.map(|closed| {
        json!({"at": files.place(&closed.location.clone().into()), "text": closed.sentence()})
    });
    let loops = Value::from_iter(loops);
    let places = Value::from_iter(survey.places.iter().map(|position| files.place(position)));
    let paths = survey.paths.iter().flat_map(|path| {
        [path.parent, path.split_at, path.resumed_at, ending_number(path.ending), path.ended_at]
    });
    let files =
        files.0.iter().map(|path| json!({"name": path.to_string_lossy(), "text": source(path)}));
    let summary = text(outcome);
    let data = json!({
        "verdict": summary.lines().last(),
        "summary": summary,
        "violations": violations,
        "coverage": coverage,
        "loops": loops,
        "places": places,
        "paths": Value::from_iter(paths),
        "pathsLeftOut": survey.paths_left_out,
        "files": Value::from_iter(files),
    });
    // With no `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    let (style, script) =
        (concat!("<style>", include_str!("page.css"), "</style>"), include_str!("page.js"));
    let scripts = format!(
        "<script type=\"application/json\" id=\"data\">{data}</script>\
         <script type=\"module\">{script}</script>"
    );
    Ok(fill(include_str!("page.html"), &[("STYLE", style), ("SCRIPTS", &scripts)]))
}

/// An index into the script's `ENDINGS`.
fn ending_number(ending: Ending) -> u32 {
    match ending {
        Ending::Open => 0,
        Ending::Exit => 1,
        Ending::Infeasible => 2,
        Ending::Closed => 3,
        Ending::Violation => 4,
        Ending::Abandoned => 5,
    }
}

#[derive(Default)]
struct Files(Vec<PathBuf>);

impl Files {
    fn index(&mut self, file: &Path) -> usize {
        self.0.iter().position(|known| known == file).unwrap_or_else(|| {
            self.0.push(file.to_owned());
            self.0.len() - 1
        })
    }

    fn place(&mut self, position: &Position) -> Value {
        json!([self.index(&position.file), position.line])
    }
}

fn source(path: &Path) -> Option<String> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= LARGEST_SOURCE)?;
    Some(
        String::from_utf8_lossy(&std::fs::read(path).ok()?)
            .trim_start_matches('\u{feff}')
            .to_owned(),
    )
}

/// Runs the debugger through each violation. One that takes too long has no recording.
fn record(violations: &[Counterexample], inputs: &Inputs) -> Result<Vec<Option<Recording>>> {
    if violations.is_empty() {
        return Ok(Vec::new());
    }
    let (inputs, interrupt) = (inputs.clone(), Arc::<AtomicBool>::default());
    let violations: Vec<_> = violations.iter().take(MOST_RECORDINGS).cloned().collect();
    let (stop, (recording, has_ended)) = (interrupt.clone(), mpsc::channel::<()>());
    let recorder = load::spawn_with_large_stack(move || {
        let _recording = recording;
        let mut target = Target {
            language: load::load(&inputs, Optimise::No, None)?,
            checks: inputs.checks.0,
            counterexample: None,
            proof: None,
        };
        let recordings = violations.into_iter().map(|found| {
            // The run of a later violation may go past an earlier one.
            let earlier = target.counterexample.replace(found);
            let known = |found: Counterexample| KnownFinding {
                kind: found.kind.0.into(),
                position: found.position,
                source: None,
            };
            target.checks.baseline.extend(earlier.map(known));
            allpaths_debug::record(&target, MOST_STEPS, interrupt.clone()).ok()
        });
        Ok(recordings.collect())
    })?;
    let mut wait = RECORDING_TIME;
    // The debugger takes an interrupt as meant for one command, so it is repeated.
    while has_ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        stop.store(true, Relaxed);
        wait = Duration::from_millis(100);
    }
    recorder.join().map_err(|_| anyhow!("the debugger panicked"))?
}
