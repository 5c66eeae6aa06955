//! What the engine asks of a front end: function bodies on demand, call targets, and models.
//!
//! A front end may cache what it has parsed or lowered. Whatever the *program* can change belongs
//! in the state, since one front end serves every path.

use crate::{Assumption, Fault, Machine, Object, Outline, Region, Rules, Step, Window};
use allpaths_ir::{
    ClassId, FileId, Function, FunctionId, Location, NativeId, RegionId, Selector, Type, TypeId,
    Value,
};
use std::{path::PathBuf, sync::Arc};

/// How a model, or the answer to a fault, lets the program go on.
#[derive(Clone, Debug)]
pub enum Effect {
    /// Completes the instruction, with a result or none.
    Return(Option<Value>),
    /// Calls a function, whose result becomes that of the instruction.
    Call(FunctionId, Vec<Value>),
    Throw(Value),
    /// Runs the instruction again, now that the cause of its fault is gone.
    Retry,
}

pub trait Language: Outline + crate::Conduct {
    fn rules(&self) -> Rules;

    /// A function with no parameters that sets the program up and runs it. Its return ends the
    /// path.
    fn entry(&self) -> FunctionId;

    /// A worker's own copy. Each worker asks for the functions that its paths call.
    fn function(&self, id: FunctionId) -> Step<Function>;

    /// What `ObjectId::global(index)` holds until a path writes it. Each worker asks once. It may
    /// point only to globals.
    fn global(&self, index: usize) -> Step<Object>;

    /// The pointers in that global that have a window, each with its offset.
    fn narrow_pointers_in(&self, _index: usize) -> Vec<(u64, Value, Window)> {
        Vec::new()
    }

    /// Runs a model.
    ///
    /// When [`Machine::decide`] forks, the other path runs the whole model again. So make every
    /// decision before the first write, except to managed objects that this call allocated. Reads
    /// and faults decide too. A model that must loop over decisions and writes is better written in
    /// the IR or the source language.
    ///
    /// A model must read the same inputs in the same order whether its arguments are symbolic or
    /// concrete.
    fn native(&self, machine: &mut Machine, id: NativeId, arguments: &[Value]) -> Step<Effect>;

    /// Turns a fault into a violation ([`Machine::explain`]), an exception, or a reason to give the
    /// path up.
    fn fault(&self, machine: &mut Machine, fault: Fault) -> Step<Effect>;

    /// No frame catches the object. The stack is still as it was at the throw.
    fn uncaught(&self, machine: &mut Machine, exception: Value) -> Step<Effect>;

    /// What the code that has been lowered so far takes for granted.
    fn assumptions(&self) -> Vec<Assumption> {
        Vec::new()
    }

    /// Shows all that the program was read from, but for the files' places, to tell two versions of
    /// it apart.
    fn feed_sources(&self, feed: &mut dyn FnMut(&[u8]));

    /// The functions that the user's files define, whether or not a path reaches them.
    fn defined_functions(&self) -> Vec<FunctionId> {
        Vec::new()
    }

    /// The method that a virtual call runs.
    fn method(&self, class: ClassId, selector: Selector) -> Step<FunctionId> {
        Err(crate::Stop::internal(format!("{class:?} has no {selector:?}")))
    }

    /// Whether a handler for `catches` takes an object of `class`.
    fn is_subclass(&self, class: ClassId, catches: ClassId) -> Step<bool> {
        Ok(class == catches)
    }

    /// The slots of a new object. Each worker asks once for each class.
    fn default_slots(&self, class: ClassId) -> Step<Vec<Value>> {
        Err(crate::Stop::internal(format!("{class:?} has no slots")))
    }

    /// Whether two distinct objects that are both [`Object::is_interned`] stand for one, as a truth
    /// value.
    fn is_same_interned(&self, _machine: &mut Machine, _left: Value, _right: Value) -> Step<Value> {
        Ok(Value::FALSE)
    }

    /// How close two blocks may lie. A block that stands for a part of any memory need not keep its
    /// distance.
    fn placement(&self, _one: &Object, _other: &Object) -> Placement {
        Placement::Apart
    }

    /// The power of two that the address of such a block is a multiple of.
    fn alignment(&self, _class: ClassId) -> u64 {
        1
    }

    /// Whether the line accesses memory that something outside the program may watch or change.
    fn is_volatile(&self, _at: Location) -> bool {
        false
    }

    /// The alignment that an access may count on. It is more where a block stands for whatever a
    /// caller passes.
    fn presumed_alignment(&self, class: ClassId) -> u64 {
        self.alignment(class)
    }

    /// Where in such a block a region lies. Each worker asks once for each pair.
    fn region(&self, _class: ClassId, _region: RegionId) -> Region {
        Region::Nowhere
    }

    /// Names such an object in a sentence: "`buffer`", "the block from `malloc`",
    /// "java.util.ArrayList".
    fn class_name(&self, class: ClassId) -> String;

    /// The source type of such an object's contents, if it has one.
    fn class_type(&self, class: ClassId) -> Option<TypeId>;

    fn describe(&self, ty: TypeId) -> Arc<Type>;

    /// The file as the user named it. It need not exist.
    fn file(&self, file: FileId) -> PathBuf;
}

/// Why a front end cannot load a program.
#[derive(Clone, Debug, thiserror::Error)]
pub enum InputError {
    /// The user's mistake. The message names the file, the place and the cause.
    #[error("{0}")]
    Invalid(String),
    #[error("interrupted while the program was being read")]
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Apart,
    /// One may end where the other starts.
    MayTouch,
    MayOverlap,
}
