//! What a front end knows about a program's source, for showing it to a person. Execution never
//! asks.

use allpaths_ir::{FileId, FunctionId, ObjectId, TypeId};
use allpaths_machine::Language;
use std::sync::Arc;

/// Whose syntax values and expressions are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    C,
    Java,
}

/// Which part of a function with a contract is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Setup,
    Abstract,
    Actual,
}

/// A line of a function's body, as it is shown.
#[derive(Clone, Debug)]
pub struct ListedLine {
    pub text: String,
    /// The line and column where its code starts in the source, if it has code.
    pub start: Option<(u32, u32)>,
}

/// A function that the user's files define.
#[derive(Clone, Debug)]
pub struct Defined {
    pub id: FunctionId,
    pub name: Arc<str>,
    pub file: FileId,
}

/// A variable that lives as long as the program.
#[derive(Clone, Debug)]
pub struct StaticVariable {
    pub name: Arc<str>,
    pub ty: TypeId,
    pub object: ObjectId,
    /// `None` if the variable is the whole object.
    pub slot: Option<u32>,
}

/// Each question with a `function` is about what is in view there.
pub trait Outline {
    fn dialect(&self) -> Dialect;

    /// Whether this is the user's function that the program starts at.
    fn is_entry(&self, function: FunctionId) -> bool;

    /// Makes the entry function's pointers placeholders, if it is called before the program starts.
    /// A placeholder is a global with one slot. Whoever drives the machine must put its maker's
    /// result there, and use that instead.
    fn defer_arguments(&self);

    /// The function, with no parameters, that makes the value which a global stands for, if it is a
    /// placeholder.
    fn maker(&self, placeholder: ObjectId) -> Option<FunctionId>;

    /// `None` if a native run needs none, since the program asks nothing of the system.
    fn stand_ins(&self) -> Option<StandIns> {
        None
    }

    fn user_functions(&self) -> Vec<Defined>;

    fn phase(&self, _function: FunctionId) -> Phase {
        Phase::Actual
    }

    fn listing(&self, function: FunctionId) -> Vec<ListedLine>;

    /// `None` for `void`.
    fn result_type(&self, function: FunctionId) -> Option<TypeId>;

    /// The user's own. Of two with one name, the one in view comes first.
    fn statics(&self, function: FunctionId) -> Vec<StaticVariable>;

    /// The declarations of the user's own types, and of the others that `used` depends on.
    fn context(&self, _function: FunctionId, _used: &[TypeId]) -> Vec<String> {
        Vec::new()
    }

    /// A type that is not built in: `struct range`, `size_t`.
    fn type_named(&self, _function: FunctionId, _name: &str) -> Option<TypeId> {
        None
    }

    /// A name that stands for an integer.
    fn constant_named(&self, _function: FunctionId, _name: &str) -> Option<(i128, TypeId)> {
        None
    }
}

/// The models that a native replay runs in place of the system's library.
pub struct StandIns {
    pub code: String,
    /// The symbols of the program that they replace.
    pub names: Vec<String>,
}

/// A loaded program, which can be both run and shown.
pub trait FrontEnd: Language + Outline + Send {}

impl<T: Language + Outline + Send> FrontEnd for T {}
