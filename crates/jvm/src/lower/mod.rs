//! Lowers bytecode to registers, and writes the functions that a JVM would generate or have built
//! in.
//!
//! The operand stack exists only here. Its entries name locals and constants directly, so a load
//! emits nothing, and they are moved to fixed registers only where control flow joins.

mod arithmetic;
mod bytecode;
mod calls;
mod client;
mod conditions;
mod dynamic;
mod earlier;

mod function;
mod intrinsics;
mod lambda;
mod linkage;
mod objects;
mod orders;

mod records;
mod stack;
mod stub;
mod synthetic;
mod test;
mod test_arguments;
mod test_calls;

pub(crate) use function::lower;

use crate::{
    classes::{LinkError, Linked, Member},
    descriptor::{self, Name},
    load::{LoadError, Origin, Parsed},
    program::{Native, Program},
};
use allpaths_ir::{Builder, ClassId, FileId, Location, Operand, Reg, Width};
use cafebabe::attributes::AttributeData;
use std::path::Path;

/// One function on its way to the IR.
struct Lowering<'p> {
    program: &'p Program,
    builder: Builder,
    member: Member,
    origin: Origin,
    stack: Vec<Entry>,
    /// The one at index `i` holds the stack's entry `i` where control flow joins.
    temporaries: Vec<Reg>,
    /// Operands that the current instruction has popped or computed, and may still read.
    held: Vec<Operand>,
    /// Classes whose initialisation has certainly started at this point.
    initialised: Vec<ClassId>,
    /// The variable that the current instruction's result goes to.
    destination: Option<Name>,
    /// Holds the monitor that this method has entered last, or null.
    monitor: Option<Operand>,
    /// Whether the method's bytecode jumps back anywhere.
    has_loop: bool,
    is_bytecode: bool,
    /// Whether a handler of this method expects the current instruction to find a class missing.
    expects_missing_class: bool,
}

/// A `long` or a `double` is one entry.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub operand: Operand,
    pub width: Width,
}

impl<'p> Lowering<'p> {
    fn new(
        program: &'p Program,
        member: Member,
        origin: Origin,
        parameters: usize,
        location: Location,
    ) -> Self {
        let builder = Builder::new(member.to_string().replace(".jdk_", "."), parameters, location);
        let (stack, temporaries, held, initialised, destination, monitor, has_loop, is_bytecode) =
            Default::default();
        Lowering {
            program,
            builder,
            member,
            origin,
            stack,
            temporaries,
            held,
            initialised,
            destination,
            monitor,
            has_loop,
            is_bytecode,
            expects_missing_class: false,
        }
    }

    /// A function with no source, which reports do not point into.
    fn generated(program: &'p Program, member: Member, origin: Origin, parameters: usize) -> Self {
        let file = program.classes.named(member.class).ok().and_then(|class| class.file);
        let location =
            Location { file: source_file(program, member.class, file), line: 0, column: 0 };
        let mut lowering = Lowering::new(program, member, origin, parameters, location);
        lowering.builder.mark_library();
        lowering
    }

    fn class_id(&self, name: Name) -> ClassId {
        self.program.classes.note_use(name, self.member.class);
        self.program.classes.id(name)
    }

    fn malformed(&self, what: &str) -> LinkError {
        LoadError::Other(format!("malformed bytecode in {}: {what}", self.member)).into()
    }

    /// Stands for an instruction that takes `arguments` and gives `result`, and makes any path that
    /// reaches it UNKNOWN. Code that tests for an optional class gets the JVM's error.
    fn unsupported(
        &mut self,
        reason: impl Into<LinkError>,
        arguments: usize,
        result: &str,
    ) -> Linked<()> {
        let reason = reason.into();
        if let LinkError::MissingClass { name, .. } = reason
            && self.expects_missing_class
        {
            self.push_value(self.program.literal(name));
            self.invoke_static("allpaths/model/Faults", "missingClass", "(Ljava/lang/String;)V")?;
        }
        self.call_native(Native::Unusable(reason), arguments, result)
    }
}

/// The width of what a method with this result leaves on the stack.
fn result_width(result: &str) -> Option<Width> {
    (result != "V").then(|| descriptor::width(result))
}

pub(crate) fn source_file(program: &Program, class: Name, file: Option<Parsed>) -> FileId {
    let named = file.into_iter().flat_map(|file| &file.attributes).find_map(|attribute| {
        match &attribute.data {
            AttributeData::SourceFile(name) => Some(Path::new(class).with_file_name(&**name)),
            _ => None,
        }
    });
    FileId::at(program.files.intern(named.unwrap_or_else(|| format!("{class}.class").into())))
}
