//! The way back to the source: lines, and the names of variables.

use super::Walk;
use crate::{
    classes::Method,
    descriptor::{self, Name},
    ids::TypeKey,
    load::Origin,
    lower::Lowering,
};
use allpaths_ir::{Location, Optimise, Place, Reg};
use cafebabe::{
    attributes::{AttributeData, CodeData},
    bytecode::Opcode,
};

impl Walk<'_> {
    pub(super) fn read_attributes(&mut self, code: &'static CodeData<'static>) {
        for attribute in &code.attributes {
            match &attribute.data {
                // A report shows no frame that has no line.
                AttributeData::LineNumberTable(lines)
                    if self.lowering.origin != Origin::Model && !self.is_in_test_library =>
                {
                    self.lines.extend(
                        lines.iter().map(|entry| {
                            (usize::from(entry.start_pc), u32::from(entry.line_number))
                        }),
                    );
                }
                AttributeData::LocalVariableTable(variables)
                    if self.lowering.origin == Origin::User =>
                {
                    self.variables.extend(variables.iter().map(|variable| (variable, None)));
                    self.variables.sort_by_key(|(variable, _)| (variable.start_pc, variable.index));
                }
                AttributeData::StackMapTable(frames) => self.read_stack_map(frames),
                _ => {}
            }
        }
    }

    /// Lets the debugger show the parameters of a method that was compiled without the names of its
    /// variables.
    pub(super) fn name_parameters(&mut self, method: &Method) {
        let Lowering { program, builder, origin, .. } = &mut self.lowering;
        if !self.variables.is_empty()
            || program.optimise == Optimise::Yes
            || *origin != Origin::User
        {
            return;
        }
        let this = (!method.is_static())
            .then(|| ("this".to_owned(), &*descriptor::of_class(method.member.class).leak()));
        let others = descriptor::parameters(method.member.descriptor)
            .enumerate()
            .map(|(n, ty)| (format!("arg{n}"), ty));
        for (index, (name, ty)) in this.into_iter().chain(others).enumerate() {
            let declared = builder.declare(
                name,
                program.type_id(TypeKey::Variable(ty)),
                Place::Register(Reg::at(index)),
            );
            builder.variable_mut(declared).is_parameter = true;
        }
    }

    /// Notes what starts and ends at `offset`: handlers' ranges, statements and variables.
    pub(super) fn mark(&mut self, offset: usize) {
        let builder = &mut self.lowering.builder;
        if let Some(boundary) = self.boundaries.get(&offset) {
            builder.bind(*boundary);
        }
        if let Some(&line) = self.lines.get(&offset) {
            builder.statement(Location { line, ..builder.location() });
        }
        if self.stops_at_each_instruction {
            builder.statement(Location { column: offset as u32 + 1, ..builder.location() });
        }
        for (variable, id) in &mut self.variables {
            let (start, builder) = (usize::from(variable.start_pc), &mut self.lowering.builder);
            if start == offset {
                let reg = *self.locals.entry(variable.index).or_insert_with(|| builder.reg());
                let ty = self
                    .lowering
                    .program
                    .type_id(TypeKey::Variable(variable.descriptor.to_string().leak()));
                let declared =
                    *id.insert(builder.declare(&*variable.name, ty, Place::Register(reg)));
                builder.variable_mut(declared).is_parameter =
                    offset == 0 && reg.index() < self.parameters;
            }
            if let Some(id) = id.filter(|_| start + usize::from(variable.length) == offset) {
                builder.end_scope(id);
            }
        }
    }

    /// The variable or field that the next instruction stores to.
    pub(super) fn destination(&self) -> Option<Name> {
        use Opcode::*;
        match self.opcodes.get(self.next..)? {
            [(_, Putfield(field) | Putstatic(field)), ..] => Some(&field.name_and_type.name),
            [
                (at, Istore(slot) | Lstore(slot) | Fstore(slot) | Dstore(slot) | Astore(slot)),
                (after, _),
                ..,
            ] => {
                let mut variables = self.variables.iter().map(|(variable, _)| *variable);
                let found = variables.find(|variable| {
                    let start = usize::from(variable.start_pc);
                    variable.index == *slot
                        && start <= *after
                        && *at < start + usize::from(variable.length)
                });
                found.map(|variable| &*variable.name)
            }
            _ => None,
        }
    }
}
