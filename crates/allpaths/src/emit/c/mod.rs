//! A C test: files to compile with the program, and the gcc command that does it.

mod checker;
mod command_line;
mod entry;
mod fuzz_target;
mod rows;
mod runtime;
mod stubs;

use super::{
    case::Case,
    shell::{self, Line},
};
use crate::{outcome::Test, threads};
use allpaths_c::{FUZZ_TARGET, Selected, Selection};
use allpaths_ir::InputSource;
use allpaths_machine::{Given, NamedInput};
use anyhow::Result;
use checker::Checker;
use std::{collections::BTreeSet, ffi::OsString, path::PathBuf};
use stubs::Deed;

/// As in allpaths: old C is accepted, each library call is made, and a function that is never
/// called needs no body.
const COMPILING: [&str; 6] =
    ["-g", "-w", "-fpermissive", "-fcommon", "-fno-builtin", "-D__ALLPATHS__"];
const LINKING: [&str; 3] = ["-lm", "-no-pie", "-Wl,--unresolved-symbols=ignore-all"];

/// A file to compile, with the options that are its own.
struct Unit {
    path: PathBuf,
    options: Vec<OsString>,
}

pub(super) fn write(case: &Case) -> Result<Test> {
    let Selection { target, files, has_duplicates, entry, .. } = threads::c_files(case.inputs)?;
    let unit = |file: &Selected| Unit {
        path: shell::operand(&file.path),
        options: file.options.gcc_words(),
    };
    let mut units: Vec<_> = files.iter().map(unit).collect();
    let (stand_ins, defined) = case.ask(|language| {
        let functions =
            language.defined_functions().into_iter().filter_map(|id| language.function(id).ok());
        let defined: Vec<_> = functions.map(|function| function.name.to_string()).collect();
        Some((language.stand_ins(), defined))
    })?;
    let mut runtime =
        runtime::runtime(case, units.iter().map(|unit| &*unit.path), stand_ins.is_some());
    if !case.inputs.stub.is_empty() {
        runtime += &stubs::definitions(case)?;
        let header = case.write("allpaths-stubs.h", &stubs::header(&case.inputs.stub))?;
        for unit in &mut units {
            unit.options.extend(["-include".into(), header.clone().into()]);
        }
    }
    let mut wrapped: BTreeSet<_> = runtime::suffixes(&runtime, "__wrap_").collect();
    wrapped.extend(stand_ins.iter().flat_map(|it| &it.names).map(String::as_str));
    // The program may have a function of its own by such a name.
    wrapped.retain(|name| !defined.iter().chain(&case.inputs.harmless).any(|own| own == name));
    wrapped.retain(|name| case.inputs.stub.iter().all(|stub| stub.name != *name));
    case.write("allpaths.h", include_str!("allpaths.h"))?;
    let mut for_fuzzer = Vec::new();
    if entry == FUZZ_TARGET {
        let replay = fuzz_target::write(case)?;
        units.push(Unit { path: replay.driver, options: Vec::new() });
        for_fuzzer = replay.notes;
        wrapped.insert("main");
    } else if let Some(entry) = entry::entry(case)? {
        let path = case.write("allpaths-entry.c", &entry.code)?;
        // A function in a header is reached through a file that includes it.
        let index =
            units.iter().position(|unit| unit.path == shell::operand(&entry.file)).unwrap_or(0);
        let included = std::mem::replace(&mut units[index].path, path);
        units[index].options.extend(["-include".into(), included.into()]);
        wrapped.insert("main");
    }
    units.push(Unit { path: case.write("allpaths-replay.c", &runtime)?, options: Vec::new() });
    if let Some(stand_ins) = &stand_ins {
        let code = format!("{}{}", include_str!("library.c"), stand_ins.code);
        units.push(Unit { path: case.write("allpaths-library.c", &code)?, options: Vec::new() });
    }

    let checker = Checker::new(case.found, case.inputs.property.unwrap_or_default());
    let mut gcc = Line::default().with("gcc").with_all(COMPILING).with_all(checker.gcc_options);
    if target.pointer_bits() == 32 {
        gcc = gcc.with_all(["-m32", "-msse2", "-mfpmath=sse"]);
    }
    if case
        .found
        .inputs
        .iter()
        .any(|input| input.source == InputSource::Indeterminate && is_zero(input))
        && case.inputs.property.is_some()
    {
        gcc = gcc.with("-ftrivial-auto-var-init=zero");
    }
    let program = case.folder.join("allpaths-replay");
    let mut lines = build(case, gcc.with("-I").with(case.folder), &units);
    let wraps = wrapped.iter().map(|name| format!(",--wrap={name}")).collect::<String>();
    let link = lines.pop().unwrap_or_default().with("-o").with(&program).with_all(LINKING);
    let link = link.with_all(has_duplicates.then_some("-Wl,--allow-multiple-definition"));
    lines.push(link.with_all((!wraps.is_empty()).then(|| format!("-Wl{wraps}"))));
    lines.push(checker.runner.with(&program));

    let unforced = case.note_on_unforced(|input| match input.source {
        InputSource::Address => true,
        InputSource::Indeterminate => !is_zero(input),
        _ => matches!(stubs::deed_of(&case.inputs.stub, input), Some((_, Deed::WritesBehind))),
    });
    let foreign = format!(
        "It is built for x86, with the pointers, `char` and enums of {target}, and may differ in \
         the rest."
    );
    let notes = checker
        .note
        .into_iter()
        .chain(unforced)
        .chain((!target.is_x86()).then_some(foreign))
        .chain(for_fuzzer)
        .collect();
    Ok(Test { folder: case.folder.to_owned(), command: shell::in_turn(&lines), notes })
}

/// The last line compiles the units that have the first one's options, and links them with the
/// objects of the others.
fn build(case: &Case, gcc: Line, units: &[Unit]) -> Vec<Line> {
    let shared = &units[0].options;
    let (mut lines, mut link) = (Vec::new(), gcc.clone().with_all(shared));
    for (index, unit) in units.iter().enumerate() {
        if unit.options == *shared {
            link = link.with(&unit.path);
        } else {
            let object = case.folder.join(format!("allpaths-{index}.o"));
            lines.push(
                gcc.clone()
                    .with_all(&unit.options)
                    .with("-c")
                    .with(&unit.path)
                    .with("-o")
                    .with(&object),
            );
            link = link.with(object);
        }
    }
    lines.push(link);
    lines
}

fn is_zero(input: &NamedInput) -> bool {
    match &input.given {
        Given::Elements { nonzero, .. } => nonzero.is_empty(),
        given => *given == Given::Scalar(0),
    }
}
