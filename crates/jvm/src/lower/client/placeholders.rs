//! References among the entry's arguments that get their object when they are first used.
//!
//! An object comes from its constructor. That can wait only if it makes no difference when it runs.

use super::values::NOT_NULL;
use crate::{
    classes::{Class, Code, Linked, Method},
    client::signature::erasure,
    descriptor::{self, Name, OBJECT},
    ids::{Global, Kind, Wanted},
    load::Origin,
    lower::Lowering,
    program::Program,
};
use cafebabe::{ClassAccessFlags, bytecode::Opcode};

impl Wanted {
    pub(in crate::lower) fn maker(self, program: &Program) -> Linked<Lowering<'_>> {
        let mut lowering = Lowering::of_client(program, "<argument>", 0);
        if self.kind == Kind::Argument && !program.starts_at_main() {
            lowering.rely_on_argument(self, NOT_NULL)?;
        }
        if self.kind == Kind::Link {
            lowering.any_value_or_null(self)?;
        } else {
            lowering.any_value(self)?;
        }
        lowering.return_as(OBJECT)?;
        Ok(lowering)
    }
}

impl Lowering<'_> {
    /// Pushes a placeholder, if the value can be made later.
    pub(super) fn defer(&mut self, wanted: Wanted) -> Linked<bool> {
        let (program, mut needed) = (self.program, Vec::new());
        let ty = program.text(&erasure(wanted.ty));
        if !program.defers_arguments()
            || descriptor::primitive(ty).is_some()
            || !can_wait(program, ty, &mut needed)
        {
            return Ok(false);
        }
        needed.iter().try_for_each(|class| self.initialise(class))?;
        let kind = if wanted.depth > 0 && !needed.is_empty() && !ty.starts_with('[') {
            Kind::Link
        } else {
            Kind::Argument
        };
        self.push_value(program.reference(Global::Placeholder(Wanted {
            kind,
            depth: 0,
            ..wanted
        })));
        Ok(true)
    }
}

/// Collects the user's classes that making such a value needs.
fn can_wait(program: &Program, ty: Name, needed: &mut Vec<&'static Class>) -> bool {
    let element = ty.trim_start_matches('[');
    if descriptor::primitive(element).is_some() {
        return true;
    }
    let Ok(class) = program.classes.named(descriptor::class_name(element)) else { return false };
    if class.origin != Origin::User || needed.iter().any(|known| known.id == class.id) {
        return true;
    }
    needed.push(class);
    let own_lineage = class.lineage().filter(|class| class.origin == Origin::User);
    let mut constructors = own_lineage
        .flat_map(|class| &class.methods)
        .filter(|method| method.member.name == "<init>");
    !class.flags.contains(ClassAccessFlags::ENUM)
        && constructors.all(|constructor| {
            keeps_to_itself(constructor, class)
                && descriptor::parameters(constructor.member.descriptor)
                    .all(|ty| can_wait(program, ty, needed))
        })
}

/// Whether it uses no static field, and calls only its class's constructors and those of the JDK.
fn keeps_to_itself(constructor: &Method, class: &'static Class) -> bool {
    let Code::Bytecode(code, _) = constructor.code else { return false };
    code.bytecode.iter().flat_map(|bytecode| &bytecode.opcodes).all(|(_, opcode)| match opcode {
        Opcode::Invokespecial(callee) => {
            let is_own = class.lineage().any(|class| class.name == callee.class_name);
            callee.name_and_type.name == "<init>"
                && (is_own || callee.class_name.starts_with("java/"))
        }
        Opcode::Getstatic(_)
        | Opcode::Putstatic(_)
        | Opcode::Invokestatic(_)
        | Opcode::Invokevirtual(_)
        | Opcode::Invokeinterface(..)
        | Opcode::Invokedynamic(_) => false,
        _ => true,
    })
}
