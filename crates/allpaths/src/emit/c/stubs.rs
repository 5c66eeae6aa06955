//! Puts the stubs of `--stub` in the place of the program's functions.
//!
//! A header makes each such function a weak symbol, even if it is `static`. The assembler then
//! leaves its calls to the linker, which prefers the definition that is written here.

use super::rows::rows;
use crate::{
    emit::{case::Case, tape::Tape},
    load,
    template::fill,
    threads,
};
use allpaths_c::{Passing, StubType};
use allpaths_frontend::Stub;
use allpaths_ir::{Format, Scalar};
use allpaths_machine::{Given, NamedInput};
use anyhow::Result;
use std::fmt::Write;

/// What an input of a stub is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Deed {
    Returns,
    /// With the argument's position, counted from 1.
    Writes(usize),
    /// The replay does not follow the pointers that it finds behind an argument.
    WritesBehind,
}

/// The stub that an input belongs to, by its place among the options.
pub fn deed_of(stubs: &[Stub], input: &NamedInput) -> Option<(usize, Deed)> {
    let index_of = |name| stubs.iter().rposition(|it| it.name == name && it.other.is_none());
    if let Some(name) = input.name.strip_suffix("()") {
        return Some((index_of(name)?, Deed::Returns));
    }
    let (name, place) = input.name.strip_prefix("what `")?.split_once("` writes ")?;
    let position = place.strip_prefix("at argument ").and_then(|number| number.parse().ok());
    Some((index_of(name)?, position.map_or(Deed::WritesBehind, Deed::Writes)))
}

/// What each file of the program starts with.
pub fn header(stubs: &[Stub]) -> String {
    let mut text = String::from("/* Written by allpaths: lets stubs replace these functions. */\n");
    for name in stubs.iter().flat_map(|stub| [&stub.name].into_iter().chain(&stub.other)) {
        let _ = writeln!(text, "__asm__(\".weak {name}\");");
    }
    text
}

/// The end of the runtime.
pub fn definitions(case: &Case) -> Result<String> {
    let (stubs, inputs) = (&case.inputs.stub, case.inputs.clone());
    let types = threads::with_large_stack(move || load::c_stub_types(&inputs))??;
    let mut text = script(case);
    for (index, (stub, ty)) in stubs.iter().zip(types).enumerate() {
        let name = &stub.name;
        match (&stub.other, ty) {
            _ if stubs[index + 1..].iter().any(|later| later.name == *name) => {}
            (Some(other), _) => {
                let code = format!(".pushsection .text; .globl {name}; {name}: jmp {other}");
                let _ = writeln!(text, "\n__asm__(\"{code}; .popsection\");");
            }
            (None, Some(ty)) => text += &definition(index, name, &ty),
            (None, None) => {}
        }
    }
    Ok(text)
}

fn script(case: &Case) -> String {
    let (mut deeds, mut played) = (String::new(), Vec::new());
    for input in &case.found.inputs {
        let (stub, argument) = match deed_of(&case.inputs.stub, input) {
            Some((stub, Deed::Returns)) => (stub, 0),
            Some((stub, Deed::Writes(argument))) => (stub, argument),
            _ => continue,
        };
        let size = if let Given::Elements { length, .. } = input.given { length } else { 0 };
        let _ = writeln!(deeds, "    {{ {stub}, {argument}, {size} }},");
        played.push(input);
    }
    fill(include_str!("stubs.c"), &[("DEEDS", &deeds), ("STUBBED", &rows(&Tape::of(played)))])
}

/// It has another name in C, since a header may declare the function with another type.
fn definition(index: usize, name: &str, ty: &StubType) -> String {
    let result = ty.result.map_or("int".into(), spell);
    let mut passed = ty.parameters.clone();
    if ty.is_variadic {
        passed.extend([Passing::Pointer; 8]);
    }
    let (mut parameters, mut body) = (Vec::new(), String::new());
    for (position, passing) in (1..).zip(passed) {
        parameters.push(format!("{} a{position}", spell(passing)));
        if passing == Passing::Pointer {
            let _ = writeln!(body, "    stub_writes({index}, {position}, a{position});");
        }
    }
    if ty.never_returns {
        body = "    leave(\"a stub does not return\");\n".into();
    }
    let parameters = parameters.join(", ");
    format!(
        "\ntypedef {result} result_{index};\n\
         __asm__(\".globl {name}; .set {name}, stub_{index}\");\n\
         result_{index} stub_{index}({parameters})\n{{\n    result_{index} result;\n{body}    \
         stub_returns({index}, &result, sizeof result);\n    return result;\n}}\n"
    )
}

fn spell(passing: Passing) -> String {
    match passing {
        Passing::Pointer => "void *".into(),
        Passing::Scalar(Scalar::Float(Format::Single)) => "float".into(),
        Passing::Scalar(Scalar::Float(Format::Double)) => "double".into(),
        Passing::Scalar(Scalar::Float(_)) => "long double".into(),
        Passing::Scalar(scalar) if scalar.width().bits() > 64 => "widest".into(),
        Passing::Scalar(scalar) if scalar.width().bits() > 32 => "long long".into(),
        Passing::Scalar(_) => "int".into(),
        Passing::Struct(size) => format!("struct {{ char bytes[{size}]; }}"),
    }
}
