//! Calls `main` with the command line and the environment of a counterexample.

use crate::emit::{
    case::Case,
    tape::{Run, Tape},
};
use allpaths_ir::{Callee, InputSource};
use allpaths_machine::{Counterexample, Given, NamedInput};
use anyhow::{Context, Result};
use std::{iter::Peekable, path::PathBuf};

pub fn is_read(found: &Counterexample) -> bool {
    found.inputs.iter().any(|input| input.source == InputSource::Parameter)
}

/// The file that defines `main`, and the statements. A string that the program never looks at is
/// empty.
pub fn call_of_main(case: &Case) -> Result<(PathBuf, Vec<String>)> {
    let (file, parameters) = case.ask(|language| {
        let start = language.function(language.entry()).ok()?;
        let main = start.calls.iter().find_map(|call| match call.callee {
            Callee::Function(id) => language.function(id).ok().filter(|it| &*it.name == "main"),
            _ => None,
        })?;
        let parameters = main.variables.iter().filter(|variable| variable.is_parameter).count();
        Some((language.file(main.locations.first()?.file), parameters))
    })?;
    let mut inputs =
        case.found.inputs.iter().filter(|it| it.source == InputSource::Parameter).peekable();
    let counts = [
        1 + number_named(&mut inputs, "argc - 1"),
        number_named(&mut inputs, "the length of envp"),
    ];
    // Static, so that no block is a leak.
    let mut lines = vec!["static char **argv, **envp;".to_owned(), "int at;".to_owned()];
    for (vector, count) in ["argv", "envp"].into_iter().zip(counts) {
        lines
            .push(format!("{vector} = (char **)allpaths_block({} * sizeof *{vector});", count + 1));
        lines.push(format!("for (at = 0; at < {count}; at++) {vector}[at] = allpaths_block(1);"));
    }
    while let Some(size) = inputs.peek().map(|input| &input.name) {
        let string =
            size.strip_prefix("the size of ").context("the command line cannot be rebuilt")?;
        lines.push(format!("{string} = allpaths_block({});", number_named(&mut inputs, size) + 1));
        let mut offset = 0;
        for Run { times, bits, remark } in Tape::of(inputs.next()).runs {
            lines.extend((!remark.is_empty()).then(|| format!("/* {remark} */")));
            lines.push(format!("__builtin_memset({string} + {offset}, {bits:#x}, {times});"));
            offset += times;
        }
    }
    let arguments = [counts[0].to_string(), "(void *)argv".into(), "(void *)envp".into()];
    lines.push(format!("main({});", arguments[..parameters.min(3)].join(", ")));
    Ok((file, lines))
}

/// The next input if it has this name, and else 0.
fn number_named<'a>(
    inputs: &mut Peekable<impl Iterator<Item = &'a NamedInput>>,
    name: &str,
) -> u128 {
    match inputs.next_if(|input| input.name == name).map(|input| &input.given) {
        Some(Given::Scalar(bits)) => *bits,
        _ => 0,
    }
}
