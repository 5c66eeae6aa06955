//! The models that are written in Rust: what `Engine.java` declares, and the instructions that ask
//! about classes.

mod arrays;
mod earlier;
mod exceptions;
mod fdlibm;
mod identity;
mod inputs;
mod mathematics;
mod objects;
mod reflection;
mod strings;

pub(crate) use inputs::{Alphabet, UNMADE};
pub(crate) use mathematics::strict_function;
pub(crate) use objects::is_same_box;

use crate::{
    Program,
    classes::{Field, LinkError},
    descriptor::{self, Name, REFERENCE},
};
use allpaths_ir::{ClassId, InputSource, Value, Width};
use allpaths_machine::{Effect, Machine, Property, Reason, Step, Stop};
use std::sync::Arc;

pub(crate) type Model = fn(&mut Call) -> Step<Effect>;

#[derive(Clone)]
pub(crate) enum Native {
    Model(Model),
    /// Gives up the paths that reach it.
    Unusable(LinkError),
    RelyOn(Arc<str>),
    /// An input that is a string or an array.
    Input {
        name: Arc<str>,
        descriptor: Name,
        source: InputSource,
        alphabet: Alphabet,
    },
    /// What a field of an object holds after earlier calls.
    Earlier(&'static Field),
    /// Any value of a primitive type.
    Unknown(Name),
    Strict(&'static mathematics::Function),
    /// A getter or a setter of `Unsafe`, for this type.
    Unsafe(Name),
    InstanceOf(ClassId),
    CheckCast(ClassId),
    /// The type check of `aastore`.
    CheckStore,
    NewArray(ClassId),
}

/// One running call of a native.
pub(crate) struct Call<'a, 'l> {
    program: &'a Program,
    machine: &'a mut Machine<'l>,
    arguments: &'a [Value],
}

impl Program {
    pub(crate) fn run_native(
        &self,
        machine: &mut Machine,
        native: &Native,
        arguments: &[Value],
    ) -> Step<Effect> {
        let mut call = Call { program: self, machine, arguments };
        match *native {
            Native::Model(model) => model(&mut call),
            Native::Unusable(ref error) => Err(error.clone().into()),
            Native::RelyOn(ref sentence) => {
                call.machine.note_assumption(sentence);
                NOTHING
            }
            Native::Input { ref name, descriptor, source, alphabet } => {
                call.input(name.clone(), descriptor, source, alphabet)
            }
            Native::Earlier(field) => call.earlier_value(field),
            Native::Unknown(ty) => {
                let unknown =
                    call.machine.unknown(if ty == "Z" { Width::W1 } else { descriptor::width(ty) });
                give(call.machine.resize(unknown, descriptor::width(ty), false)?)
            }
            Native::Strict(function) => call.strict(function),
            Native::Unsafe(ty) => call.unsafe_access(ty),
            Native::InstanceOf(class) => {
                truth(!arguments[0].is_null() && call.is_instance(arguments[0], class)?)
            }
            Native::CheckCast(class) => call.check_cast(class),
            Native::CheckStore => call.check_store(),
            Native::NewArray(class) => call.new_array(class, arguments[0]),
        }
    }
}

/// The method of `Engine.java` with this name.
pub(crate) fn model(name: &str) -> Option<Model> {
    Some(match name {
        "isKnown" => |call| truth(call.arguments[0].is_number()),
        "summarises" => |call| truth(call.machine.may_approximate()),
        "pin" => |call| {
            let bits = call
                .machine
                .pin(call.arguments[0], "a floating-point number that is turned into text")?;
            give(Value::int(Width::W64, bits))
        },
        "showsOutput" => |call| truth(call.machine.output.is_some()),
        "exit" => |_| Err(Stop::Exit.into()),
        "unsupported" => |call| Err(Stop::unsupported(call.text(0)?)),
        "isConcreteRun" => |call| truth(call.machine.is_concrete()),
        "isProbing" => |call| truth(call.machine.is_probing),
        "javaHome" => |call| {
            give(call.program.literal(&call.program.classes.loader.java_home().to_string_lossy()))
        },
        "leaveGap" => |call| {
            let reason = call.text(0)?;
            call.machine.leave_gap(Reason::Unsupported(reason));
            NOTHING
        },
        "narrow" => |call| call.text(0).map(|what| call.narrow(&what)).and(NOTHING),
        _ => {
            let families = [
                arrays::model,
                identity::model,
                inputs::model,
                objects::model,
                reflection::model,
                strings::model,
            ];
            return families.iter().find_map(|model| model(name));
        }
    })
}

const NOTHING: Step<Effect> = Ok(Effect::Return(None));
const NULL: Value = Value::int(REFERENCE, 0);

fn give(value: Value) -> Step<Effect> {
    Ok(Effect::Return(Some(value)))
}

fn int(number: impl Into<i64>) -> Step<Effect> {
    give(Value::int(Width::W32, number.into() as u64))
}

fn truth(holds: bool) -> Step<Effect> {
    int(holds)
}

impl Call<'_, '_> {
    /// The path goes on with one case of `what`.
    fn narrow(&mut self, what: &str) {
        if self.program.property == Property::Default {
            self.machine.leave_gap(Reason::Unsupported(format!(
                "the result may depend on {what}, and one case was tried"
            )));
        } else {
            self.machine.note_assumption(&format!("nothing depends on {what}"));
        }
    }

    /// Faults on null.
    fn class_of(&mut self, reference: Value) -> Step<ClassId> {
        let id = self.machine.referent(reference)?;
        Ok(self.machine.object(id)?.class)
    }

    fn is_instance(&mut self, reference: Value, of: ClassId) -> Step<bool> {
        let class = self.class_of(reference)?;
        Ok(self.program.classes.is_subtype(class, of)?)
    }

    fn allocate(&mut self, object: allpaths_machine::Object) -> Value {
        let id = self.machine.allocate(object);
        self.machine.pointer_to(id)
    }
}
