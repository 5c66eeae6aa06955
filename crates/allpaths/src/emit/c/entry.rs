//! Calls the entry function. Its arguments are laid out byte by byte, so that few types need
//! spelling.
//!
//! The inputs come in the order in which the front end walks the parameters' types, which this walk
//! follows.

use super::runtime::words;
use crate::{
    emit::{
        case::Case,
        tape::{self, Tape},
    },
    template::fill,
};
use allpaths_frontend::FrontEnd;
use allpaths_ir::{Callee, InputSource, Scalar, Shape, TypeId, Variable};
use allpaths_machine::{Given, NamedInput};
use anyhow::Result;
use std::{collections::VecDeque, ops::Range, path::PathBuf};

/// Pointers this many levels down are null, and take no input.
const DEPTH: usize = 3;

pub struct Entry {
    /// The file that defines the function, which may be `static`.
    pub file: PathBuf,
    pub code: String,
}

/// None if the program's own `main` serves as it is.
pub fn entry(case: &Case) -> Result<Option<Entry>> {
    let name = case.inputs.entry.clone().unwrap_or("main".into());
    let inputs: VecDeque<_> = case
        .found
        .inputs
        .iter()
        .filter(|input| input.source == InputSource::Parameter)
        .cloned()
        .collect();
    if name == "main" && inputs.is_empty() {
        return Ok(None);
    }
    let title = case.title();
    case.ask(move |language| {
        let start = language.function(language.entry()).ok()?;
        let function = start.calls.iter().find_map(|call| match call.callee {
            Callee::Function(id) => {
                language.function(id).ok().filter(|function| *function.name == name)
            }
            _ => None,
        })?;
        let parameters: Vec<_> =
            function.variables.iter().filter(|variable| variable.is_parameter).collect();
        let start = function.locations.first()?;
        let file = language.file(start.file);
        let source = String::from_utf8_lossy(&std::fs::read(&file).ok()?).into_owned();
        let definition = source
            .lines()
            .skip((start.line as usize).saturating_sub(1))
            .flat_map(words)
            .collect::<Vec<_>>();
        let mut writer = Writer { language, inputs, lines: Vec::new(), blocks: 0 };
        let arguments = match name.as_str() {
            "main" => writer
                .command_line(parameters.get(1)?.ty)?
                .into_iter()
                .take(parameters.len())
                .collect(),
            _ => parameters
                .into_iter()
                .map(|parameter| writer.argument(parameter, &definition))
                .collect::<Option<Vec<_>>>()?,
        };
        writer.lines.push(format!("{name}({});", arguments.join(", ")));
        let statements =
            writer.lines.iter().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n");
        let values = [
            ("TITLE", &*title),
            ("BLOCKS", &writer.blocks.max(1).to_string()),
            ("STATEMENTS", &statements),
        ];
        writer
            .inputs
            .is_empty()
            .then(|| Some(Entry { file, code: fill(include_str!("entry.c"), &values) }))
    })
}

struct Writer<'a> {
    language: &'a dyn FrontEnd,
    inputs: VecDeque<NamedInput>,
    lines: Vec<String>,
    blocks: usize,
}

/// An offset into a numbered block.
#[derive(Clone, Copy)]
struct Address(usize, u64);

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Address(block, 0) => write!(f, "allpaths[{block}]"),
            Address(block, offset) => write!(f, "(allpaths[{block}] + {offset})"),
        }
    }
}

impl Address {
    fn plus(self, offset: u64) -> Address {
        Address(self.0, self.1 + offset)
    }
}

impl Writer<'_> {
    /// `argc`, `argv` and `envp`. A string that the program never looks at is empty.
    fn command_line(&mut self, argv: TypeId) -> Option<[String; 3]> {
        let size = self.language.describe(argv).size;
        let counts = [1 + self.number_named("argc - 1"), self.number_named("the length of envp")];
        let vectors = counts.map(|count| {
            let vector = self.block((count + 1) * size);
            let each = format!("((char **){vector})[at] = allpaths_block(1);");
            self.lines.push(format!("{{ int at; for (at = 0; at < {count}; at++) {each} }}"));
            vector
        });
        while let Some(input) = self.inputs.front() {
            let (list, index) =
                input.name.strip_prefix("the size of ")?.split_at_checked("argv".len())?;
            let element = format!("((char **){}){index}", vectors[usize::from(list == "envp")]);
            let string = self.string()?;
            self.lines.push(format!("{element} = {string};"));
        }
        Some([
            counts[0].to_string(),
            format!("(void *){}", vectors[0]),
            format!("(void *){}", vectors[1]),
        ])
    }

    /// The next input if it has this name, and else 0.
    fn number_named(&mut self, name: &str) -> u64 {
        let is_next = self.inputs.front().is_some_and(|input| input.name == name);
        if is_next { self.number().unwrap_or(0) as u64 } else { 0 }
    }

    /// `definition` has the words of the function's source.
    fn argument(&mut self, parameter: &Variable, definition: &[&str]) -> Option<String> {
        let described = self.language.describe(parameter.ty);
        let cell = self.block(described.size);
        if self.number_named(&format!("{} == NULL", parameter.name)) == 0 {
            self.value(cell, None, parameter.ty, 0)?;
        }
        let name = match described.shape {
            Shape::Pointer(_) => "void *",
            // Only the `typedef` that stands before the parameter can spell such a type.
            _ if described.name.contains("<anonymous>") => {
                let before =
                    &definition[..definition.iter().position(|word| **word == *parameter.name)?];
                before.iter().rfind(|word| !matches!(**word, "const" | "volatile"))?
            }
            _ => &described.name,
        };
        Some(format!("*({name} *){cell}"))
    }

    fn value(
        &mut self,
        at: Address,
        bit_field: Option<Range<u32>>,
        ty: TypeId,
        depth: usize,
    ) -> Option<()> {
        match &self.language.describe(ty).shape {
            Shape::Scalar(scalar) | Shape::Enum { scalar, .. } => {
                let range = bit_field.unwrap_or(0..scalar.width().bits());
                let run = Tape::of([&self.inputs.pop_front()?]).runs.pop()?;
                self.lines.push(format!("/* {} */", run.remark));
                for first in range.clone().step_by(64) {
                    let (count, bits) =
                        ((range.end - first).min(64), (run.bits >> (first - range.start)) as u64);
                    self.lines.push(format!("allpaths_store({at}, {first}, {count}, {bits:#x});"));
                }
            }
            Shape::Pointer(_) if depth == DEPTH || (depth > 0 && self.number()? != 0) => {}
            Shape::Pointer(pointee) => {
                let described = self.language.describe(*pointee);
                let block = if matches!(
                    described.shape,
                    Shape::Opaque | Shape::Scalar(Scalar::Character { .. })
                ) {
                    self.string()?
                } else {
                    let block = self.block(described.size);
                    self.value(block, None, *pointee, depth + 1)?;
                    block
                };
                self.lines.push(format!("*(void **){at} = {block};"));
            }
            Shape::Record(fields) => {
                for field in fields {
                    self.value(at.plus(field.offset), field.bits.clone(), field.ty, depth)?;
                }
            }
            Shape::Array { .. } | Shape::Opaque => self.bytes(at)?,
        }
        Some(())
    }

    fn string(&mut self) -> Option<Address> {
        let length = self.number()?;
        let block = self.block(length as u64 + 1);
        self.bytes(block).and(Some(block))
    }

    fn bytes(&mut self, mut at: Address) -> Option<()> {
        for tape::Run { times, bits, remark } in Tape::of([&self.inputs.pop_front()?]).runs {
            self.lines.extend((!remark.is_empty()).then(|| format!("/* {remark} */")));
            self.lines.push(format!("__builtin_memset({at}, {bits:#x}, {times});"));
            at = at.plus(times);
        }
        Some(())
    }

    fn number(&mut self) -> Option<u128> {
        if let Given::Scalar(bits) = self.inputs.pop_front()?.given { Some(bits) } else { None }
    }

    fn block(&mut self, size: u64) -> Address {
        let block = Address(self.blocks, 0);
        self.blocks += 1;
        self.lines.push(format!("{block} = allpaths_block({size});"));
        block
    }
}
