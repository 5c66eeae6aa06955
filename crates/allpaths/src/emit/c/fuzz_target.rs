//! A fuzz target's counterexample: files that the fuzz binary replays, and a `main` that does the
//! same without a fuzzer.

use crate::{
    emit::{
        case::Case,
        shell::{self, Line},
        tape::{self, Tape},
    },
    template::fill,
};
use allpaths_c::{FUZZ_INPUT, FUZZ_TARGET};
use allpaths_ir::InputSource;
use allpaths_machine::{Given, NamedInput};
use anyhow::Result;
use std::{fs::File, os::unix::fs::FileExt, path::PathBuf};

pub struct Replay {
    /// The C file with the `main`.
    pub driver: PathBuf,
    /// How to give the inputs to a fuzz binary.
    pub notes: Vec<String>,
}

pub fn write(case: &Case) -> Result<Replay> {
    let is_data =
        |input: &&NamedInput| input.source == InputSource::Parameter && input.name == FUZZ_INPUT;
    let inputs: Vec<_> = case.found.inputs.iter().filter(is_data).collect();
    let statements: Vec<_> = inputs.iter().flat_map(|input| call_with(input)).collect();
    let values = [("TITLE", &*case.title()), ("STATEMENTS", &statements.join("\n"))];
    let driver = case.write("allpaths-fuzz.c", &fill(include_str!("fuzz_target.c"), &values))?;

    let mut command = Line::default().with("FUZZER");
    for (number, input) in (1..).zip(&inputs) {
        let path = case.folder.join(format!("allpaths-input-{number}"));
        let file = File::create(&path)?;
        let Given::Elements { length, nonzero } = &input.given else { continue };
        file.set_len(*length)?;
        for (offset, byte) in nonzero {
            file.write_all_at(&[*byte as u8], *offset)?;
        }
        command = command.with(path);
    }
    let mut notes =
        vec!["Or with your fuzz binary:".to_owned(), format!("  {}", shell::in_turn(&[command]))];
    if case.found.inputs.iter().any(needs_more_than_data) {
        notes.push("That may pass, since the run has inputs beside the data.".to_owned());
    }
    Ok(Replay { driver, notes })
}

fn call_with(input: &NamedInput) -> Vec<String> {
    let (mut lines, mut size) = (Vec::new(), 0);
    for tape::Run { times, bits, remark } in Tape::of([input]).runs {
        lines.extend((!remark.is_empty()).then(|| format!("    /* {remark} */")));
        lines.push(format!("    memset(data + {size}, {bits:#x}, {times});"));
        size += times;
    }
    lines.insert(0, format!("    data = allpaths_block({size});"));
    lines.push(format!("    {FUZZ_TARGET}(data, {size});"));
    lines.extend((size > 0).then(|| "    free(data);".to_owned()));
    lines
}

/// Whether the input is one that a fuzzer does not control, and that does not have its usual value.
fn needs_more_than_data(input: &NamedInput) -> bool {
    match input.source {
        InputSource::Parameter => false,
        InputSource::AllocationFailure => input.given != Given::Scalar(0),
        _ => true,
    }
}
