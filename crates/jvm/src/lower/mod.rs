//! Lowers bytecode to registers, and writes the functions that a JVM would generate or have built
//! in.
//!
//! The operand stack exists only here. Its entries name locals and constants directly, so a load
//! emits nothing, and they are moved to fixed registers only where control flow joins.

mod arithmetic;
mod bytecode;
mod calls;
mod conditions;
mod construct;
mod dynamic;
mod earlier;
mod entry;
mod intrinsics;
mod lambda;
mod linkage;
mod objects;
mod orders;
mod placeholders;
mod records;
mod stack;
mod synthetic;

pub(crate) use earlier::UNCONSTRUCTED;
pub(crate) use entry::takes_array_of_objects;
pub(crate) use lambda::Lambda;
pub(crate) use orders::collection_kind;
pub(crate) use placeholders::Placeholder;

use crate::{
    Program,
    classes::{Code, LinkError, Linked, Member},
    descriptor::{self, Name},
    load::{LoadError, Origin, Parsed},
    natives::Native,
};
use allpaths_ir::{Builder, ClassId, FileId, Function, Location, Operand, Reg, Width};
use cafebabe::attributes::AttributeData;
use stack::Entry;
use std::path::Path;

/// What a function is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    /// Makes the inputs and calls the entry method.
    Entry,
    Maker(Placeholder),
    /// Resolved only when it is first called.
    Method(Member),
    /// Initialises a class, unless that has been done.
    Initialiser(ClassId),
    /// Uses a member by its number, with a receiver and an array of boxed arguments.
    Reflected {
        class: ClassId,
        member: usize,
        has_arguments: bool,
    },
    /// `toString`, `hashCode` or `equals` of a record.
    Record(Member),
}

impl Body {
    pub fn method(self) -> Option<Member> {
        if let Body::Method(member) = self { Some(member) } else { None }
    }
}

pub(crate) fn lower(program: &Program, body: Body) -> Linked<Function> {
    let lowering = match body {
        Body::Entry => entry::lower(program)?,
        Body::Maker(placeholder) => placeholder.maker(program)?,
        Body::Initialiser(class) => synthetic::initialiser(program, program.classes.get(class)?)?,
        Body::Reflected { class, member, has_arguments } => {
            synthetic::reflected(program, program.classes.get(class)?, member, has_arguments)?
        }
        Body::Record(member) => records::lower(program, member)?,
        Body::Method(member) => {
            let method = program.classes.method(member)?;
            match method.code {
                Code::Bytecode(code, file) => bytecode::lower(program, method, code, file)?,
                Code::Lambda(lambda) => lambda.lower(program, method)?,
                Code::Absent => synthetic::native(program, method)?,
            }
        }
    };
    Ok(lowering.builder.finish(program.optimise))
}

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
    /// reaches it UNKNOWN.
    fn unsupported(
        &mut self,
        reason: impl Into<LinkError>,
        arguments: usize,
        result: &str,
    ) -> Linked<()> {
        self.call_native(Native::Unusable(reason.into()), arguments, result)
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
