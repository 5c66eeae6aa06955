//! A loaded program, as a person sees it: source lines where there is a source, and else bytecode.

use crate::{
    classes::{Class, Code, Member, Method},
    descriptor,
    ids::{Body, Global, TypeKey},
    lower::source_file,
    program::Program,
};
use allpaths_frontend::{Defined, Dialect, ListedLine, Outline, StaticVariable};
use allpaths_ir::{FileId, FunctionId, ObjectId, TypeId};
use allpaths_machine::Definitions;
use cafebabe::{
    attributes::{AttributeData, CodeData, LineNumberEntry},
    bytecode::Opcode,
};
use std::sync::atomic::Ordering::Relaxed;

/// How far above its first statement a method's name is looked for.
const LONGEST_PREAMBLE: usize = 12;

impl Program {
    fn method_of(&self, function: FunctionId) -> Option<&'static Method> {
        let Body::Method(member) = self.bodies[function.index()] else { return None };
        self.classes.method(member).ok()
    }

    fn input_classes(&self) -> Vec<&'static Class> {
        self.classes
            .loader
            .input_classes()
            .iter()
            .filter_map(|name| self.classes.named(name).ok())
            .collect()
    }

    /// Whether a method is shown by its source lines.
    pub(crate) fn has_source(&self, file: FileId, code: &CodeData) -> bool {
        let path = self.file(file);
        line_numbers(code).next().is_some()
            && path.extension().is_some_and(|it| it != "class")
            && path.is_file()
    }
}

fn line_numbers<'a>(code: &'a CodeData) -> impl Iterator<Item = &'a LineNumberEntry> {
    code.attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::LineNumberTable(entries) => &entries[..],
        _ => &[],
    })
}

impl Outline for Program {
    fn dialect(&self) -> Dialect {
        Dialect::Java
    }

    fn is_entry(&self, function: FunctionId) -> bool {
        self.method_of(function).is_some_and(|method| {
            let is_in_lifecycle = self.test.as_ref().is_some_and(|plan| plan.calls(method.member));
            method.member == self.entry.member || is_in_lifecycle
        })
    }

    fn defer_arguments(&self) {
        let was_deferring = self.defers_arguments.swap(true, Relaxed);
        let has_started = self.bodies.value(self.entry().index()).get().is_some();
        assert!(was_deferring || !has_started, "the arguments have already been made");
    }

    fn maker(&self, placeholder: ObjectId) -> Option<FunctionId> {
        let Global::Placeholder(placeholder) = self.globals[placeholder.index()] else {
            return None;
        };
        Some(self.function_id(Body::Maker(placeholder)))
    }

    fn user_functions(&self) -> Vec<Defined> {
        let defined = |method: &Method| {
            let Code::Bytecode(_, file) = method.code else { return None };
            let (id, file) = (
                self.function_id(Body::Method(method.member)),
                source_file(self, method.member.class, Some(file)),
            );
            Some(Defined { id, name: method.member.to_string().into(), file })
        };
        self.input_classes()
            .into_iter()
            .flat_map(|class| &class.methods)
            .filter_map(defined)
            .collect()
    }

    fn listing(&self, function: FunctionId) -> Vec<ListedLine> {
        let Some(&Method { member, code: Code::Bytecode(code, file), .. }) =
            self.method_of(function)
        else {
            return Vec::new();
        };
        let file = source_file(self, member.class, Some(file));
        match self.has_source(file, code).then(|| std::fs::read(self.file(file))) {
            Some(Ok(source)) => source_lines(&String::from_utf8_lossy(&source), member, code),
            _ => bytecode_lines(code),
        }
    }

    fn result_type(&self, function: FunctionId) -> Option<TypeId> {
        let result = descriptor::result(self.method_of(function)?.member.descriptor);
        (result != "V").then(|| self.type_id(TypeKey::Variable(result)))
    }

    fn statics(&self, function: FunctionId) -> Vec<StaticVariable> {
        let (mut classes, own) =
            (self.input_classes(), self.method_of(function).map(|method| method.member.class));
        classes.sort_by_key(|class| Some(class.name) != own);
        // Names with a dollar sign are the compiler's.
        let fields = classes
            .into_iter()
            .flat_map(|class| class.fields.iter().map(move |field| (class, field)));
        let fields =
            fields.filter(|(_, field)| field.is_static() && !field.member.name.contains('$'));
        let variables = fields.filter_map(|(class, field)| {
            Some(StaticVariable {
                name: field.member.to_string().replace('$', ".").into(),
                ty: self.type_id(TypeKey::Variable(field.member.descriptor)),
                object: self.reference(Global::Statics(class.id)).object()?,
                slot: Some(field.slot),
            })
        });
        variables.collect()
    }
}

/// The lines that have code, with those up to the method's head and down to the braces that they
/// leave open.
fn source_lines(source: &str, method: Member, code: &CodeData) -> Vec<ListedLine> {
    // A lone CR ends a line too (JLS 3.4).
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let lines: Vec<_> = source.lines().map(|line| line.replace('\t', "    ")).collect();
    let numbers = || {
        line_numbers(code)
            .map(|entry| usize::from(entry.line_number).saturating_sub(1).min(lines.len()))
    };
    let (first, last) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
    let is_head = |index: &usize| {
        lines
            .get(*index)
            .is_some_and(|line| line.contains(&format!(" {}(", method.name)) && line.contains('{'))
    };
    let head = (first.saturating_sub(LONGEST_PREAMBLE)..=first).rfind(is_head);
    let (first, mut open) = (head.map_or(first, |head| first.min(head + 1)), 0);
    let body = (first..).zip(&lines[first..]).take_while(|(index, line)| {
        let is_needed = *index <= last || open > 0;
        open += line.matches('{').count() as isize - line.matches('}').count() as isize;
        is_needed
    });
    let body: Vec<_> = body.collect();
    let indents = body.iter().filter(|(_, line)| !line.trim().is_empty());
    let indent =
        indents.map(|(_, line)| line.len() - line.trim_start_matches(' ').len()).min().unwrap_or(0);
    let listed = |(index, line): (usize, &String)| ListedLine {
        text: line.get(indent..).unwrap_or_default().to_owned(),
        start: Some((index as u32 + 1, 0)),
    };
    body.into_iter().map(listed).collect()
}

/// An instruction's column is its offset plus one.
fn bytecode_lines(code: &'static CodeData<'static>) -> Vec<ListedLine> {
    let listed = |(offset, opcode): &'static (usize, Opcode<'static>)| {
        let entry = line_numbers(code)
            .filter(|entry| usize::from(entry.start_pc) <= *offset)
            .max_by_key(|it| it.start_pc);
        let start = (entry.map_or(0, |entry| entry.line_number.into()), *offset as u32 + 1);
        ListedLine {
            text: format!("{offset:4}: {}", disassemble(*offset, opcode)),
            start: Some(start),
        }
    };
    code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes).map(listed).collect()
}

fn disassemble(offset: usize, opcode: &'static Opcode<'static>) -> String {
    use Opcode::*;
    let text = format!("{opcode:?}");
    let (name, operands) = text.split_once('(').unwrap_or((&text, ")"));
    let operands = operands.strip_suffix(')').unwrap_or(operands);
    let is_jump = name.starts_with("If") || name == "Goto";
    let operands = match opcode {
        Getfield(member)
        | Putfield(member)
        | Getstatic(member)
        | Putstatic(member)
        | Invokestatic(member)
        | Invokevirtual(member)
        | Invokespecial(member)
        | Invokeinterface(member, _) => Member::from(member).to_string(),
        Invokedynamic(call) => call.name_and_type.name.to_string(),
        New(class) => descriptor::source_name(class),
        _ if is_jump && let Ok(distance) = operands.parse() => {
            offset.wrapping_add_signed(distance).to_string()
        }
        _ => operands.to_owned(),
    };
    format!("{} {operands}", name.to_lowercase())
}
