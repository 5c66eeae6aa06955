//! Writes down, as C, the calls that a concrete run makes in the place of a harness.
//!
//! The code uses `allpaths_block`, `allpaths_put`, `allpaths_unwritten` and `allpaths_use`, which a
//! test defines.

use crate::{
    ids::{Record, Spelling},
    link::Linker,
};
use allpaths_ir::{InputSource, Scalar, Shape, TypeId, Value, Width};
use allpaths_machine::{ClientCall, Given, Machine, Step};
use std::collections::BTreeMap;

/// A longer block is shown by its size alone.
const LONGEST_SHOWN: u64 = 40;
/// The bytes that one statement writes.
const LINE: u64 = 16;
const BYTE: Scalar = Scalar::Unsigned(Width::W8);

/// The bytes of a block that are not 0, by offset.
type Contents = BTreeMap<u64, u8>;

struct Writer<'a, 'l> {
    linker: &'a Linker,
    machine: &'a mut Machine<'l>,
    code: Vec<String>,
    declarations: Vec<String>,
}

pub(super) fn record(
    linker: &Linker,
    machine: &mut Machine,
    call: &Record,
    arguments: &[Value],
) -> Step<()> {
    let mut writer = Writer {
        linker,
        machine,
        code: Vec::new(),
        declarations: Vec::from_iter(call.prototype.clone()),
    };
    let (mut shown, mut written) = (Vec::new(), Vec::new());
    for (index, (spelling, value)) in call.arguments.iter().zip(arguments).enumerate() {
        let [short, exact] = writer.argument(index, spelling, *value)?;
        shown.push(short);
        written.push(exact);
    }
    let [mut shown, mut written] =
        [shown, written].map(|it| format!("{}({})", call.function, it.join(", ")));
    if let Some(handle) = &call.handle {
        shown = format!("{handle} = {shown}");
        written = format!("{} = {written}", writer.declare(handle));
    } else if call.returns_pointer {
        let result = result_name(writer.machine.mode.calls.len());
        written = format!("{} = (void *){written}", writer.declare(&result));
    }
    if call.is_entry && (call.returns_pointer || call.returns_number) {
        // Valgrind sees a value that was never written only once it decides a branch.
        written = format!("allpaths_use(({written}) != 0)");
    }
    let Writer { mut code, declarations, .. } = writer;
    code.push(written + ";");
    machine.mode.calls.push(ClientCall { shown, code, declarations, file: call.file.clone() });
    Ok(())
}

/// Notes that the result of the last call takes the place of this handle.
pub(super) fn note_new_handle(machine: &mut Machine, name: &str) {
    let count = machine.mode.calls.len();
    if let Some(last) = machine.mode.calls.last_mut() {
        last.shown = format!("{name} = {}", last.shown);
        last.code.push(format!("{name} = {};", result_name(count - 1)));
    }
}

fn result_name(call: usize) -> String {
    format!("result_{}", call + 1)
}

impl Writer<'_, '_> {
    /// As a report shows it, and as a test passes it.
    fn argument(&mut self, index: usize, spelling: &Spelling, value: Value) -> Step<[String; 2]> {
        let size =
            value.object().map(|id| self.machine.size_of(id)).transpose()?.map_or(0, Value::bits);
        Ok(match spelling {
            Spelling::Number(scalar) => {
                [scalar.literal(value.bits().into()), literal(*scalar, value.bits())]
            }
            Spelling::Bytes(ty) => {
                let (name, size) =
                    (&self.linker.describe(*ty).name, self.linker.describe(*ty).size);
                let contents =
                    match self.machine.as_constant(value).filter(|_| value.object().is_none()) {
                        Some(bits) => {
                            (0..).zip(bits.to_le_bytes()).filter(|it| it.1 != 0).collect()
                        }
                        None => self.contents_of(value, size),
                    };
                [
                    self.show(*ty, &contents, 0),
                    format!("*({name} *){}", self.block(index, size, &contents)),
                ]
            }
            _ if value.is_null() => ["NULL".into(), "0".into()],
            Spelling::Handle(name) => [name.to_string(), name.to_string()],
            Spelling::HandleAddress(name) => {
                [format!("&{name}"), format!("(void *)&{}", self.declare(name))]
            }
            Spelling::Unwritten(name) => {
                let name = self.declare(name);
                self.code.push(format!("{name} = allpaths_unwritten({size});"));
                [name.clone(), name]
            }
            Spelling::Elements { input, is_text } => {
                let (element, contents) = self.input_named(input);
                let shown = show_elements(element, &contents, size - u64::from(*is_text));
                [shown, self.block(index, size, &contents)]
            }
            Spelling::Object(ty) => {
                let contents = self.contents_of(value, size);
                [format!("&{}", self.show(*ty, &contents, 0)), self.block(index, size, &contents)]
            }
            Spelling::Guessed(name) => {
                [name.to_string(), self.block(index, size, &Contents::new())]
            }
            Spelling::End(start) => [
                "its end".into(),
                format!("(void *)((char *){} + {size})", self.block_name(*start)),
            ],
            // No real violation has called it.
            Spelling::Callback => ["callback".into(), "(void *)allpaths_block".into()],
            Spelling::Stream => ["stream".into(), r#"fopen("stream", "r+")"#.into()],
        })
    }

    /// The variables are static, so that the caller still holds its blocks at the exit.
    fn declare(&mut self, name: &str) -> String {
        self.declarations.push(format!("static void *{name};"));
        name.to_owned()
    }

    fn block_name(&self, argument: usize) -> String {
        format!("argument_{}_{}", self.machine.mode.calls.len() + 1, argument + 1)
    }

    fn block(&mut self, argument: usize, size: u64, contents: &Contents) -> String {
        let name = self.declare(&self.block_name(argument));
        self.code.push(format!("{name} = allpaths_block({size});"));
        let offsets: Vec<_> = contents.keys().copied().collect();
        for line in offsets.chunk_by(|a, b| a / LINE == b / LINE) {
            let (first, end) = (line[0], line[line.len() - 1] + 1);
            let text = string(contents, first..end).replace('?', "\\?");
            self.code.push(format!("allpaths_put({name}, {first}, {text}, {});", end - first));
        }
        name
    }

    fn contents_of(&mut self, pointer: Value, size: u64) -> Contents {
        let Some(id) = pointer.object() else { return Contents::new() };
        let byte = |offset| {
            let byte = self.machine.read_at(id, Value::int(Width::W64, offset), Width::W8).ok()?;
            Some((offset, byte.as_number().filter(|it| *it != 0)? as u8))
        };
        (0..size).filter_map(byte).collect()
    }

    /// What the last input of this name has filled its block with. The block may be too large to
    /// read.
    fn input_named(&self, name: &str) -> (Scalar, Contents) {
        let inputs = self.machine.mode.inputs_read.iter().flatten().rev();
        for input in
            inputs.filter(|it| it.info.source == InputSource::Parameter && &*it.info.name == name)
        {
            let Given::Elements { nonzero, .. } = &input.given else { continue };
            let size = input.info.scalar.width().bytes() as usize;
            let bytes = nonzero.iter().flat_map(|(index, bits)| {
                (index * size as u64..).zip(bits.to_le_bytes().into_iter().take(size))
            });
            let mut contents: Contents = bytes.collect();
            contents.retain(|_, byte| *byte != 0);
            return (input.info.scalar, contents);
        }
        (BYTE, Contents::new())
    }

    fn show(&self, ty: TypeId, contents: &Contents, offset: u64) -> String {
        match &self.linker.describe(ty).shape {
            Shape::Scalar(scalar) | Shape::Enum { scalar, .. } => {
                scalar.literal(number(*scalar, contents, offset))
            }
            Shape::Record(fields) if fields.iter().all(|field| field.bits.is_none()) => {
                let members =
                    fields.iter().map(|field| self.show(field.ty, contents, offset + field.offset));
                format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
            }
            _ => "{...}".into(),
        }
    }
}

fn number(scalar: Scalar, contents: &Contents, offset: u64) -> u128 {
    let bytes = contents.range(offset..offset + u64::from(scalar.width().bytes()));
    bytes.map(|(at, byte)| u128::from(*byte) << (8 * (at - offset))).sum()
}

fn string(contents: &Contents, range: std::ops::Range<u64>) -> String {
    let characters = range.map(|at| BYTE.escaped(contents.get(&at).copied().unwrap_or(0).into()));
    format!("\"{}\"", characters.collect::<String>())
}

fn show_elements(element: Scalar, contents: &Contents, size: u64) -> String {
    let each = element.width().bytes() as usize;
    if size > LONGEST_SHOWN {
        return format!("{{{size} bytes}}");
    }
    if each == 1 {
        return string(contents, 0..size);
    }
    let elements = (0..size).step_by(each).map(|at| element.literal(number(element, contents, at)));
    format!("{{{}}}", elements.collect::<Vec<_>>().join(", "))
}

/// One that C reads back to the same bits.
fn literal(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => bits.to_string(),
        Scalar::Float(format) if format.width() == Width::W32 => {
            format!("((union {{ unsigned bits; float value; }}){{ {bits:#x} }}).value")
        }
        Scalar::Float(_) => {
            format!("((union {{ unsigned long long bits; double value; }}){{ {bits:#x} }}).value")
        }
        Scalar::Unsigned(_) => format!("{bits}u"),
        _ => scalar.literal(bits.into()),
    }
}
