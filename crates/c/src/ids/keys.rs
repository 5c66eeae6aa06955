//! The functions, the globals and the kinds of block of a program.

use super::client::Argument;
use crate::{
    syntax::{DeclRef, UnitId},
    tree::Signature,
};
use allpaths_ir::TypeId;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Definition {
    pub unit: UnitId,
    pub decl: DeclRef,
}

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Linked {
    Defined(Definition),
    /// An intrinsic, or nothing at all.
    Bodiless(Arc<str>),
    /// A function of this declaration's type that may do whatever the type allows.
    Stub(Definition),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContractId(pub usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Callable {
    /// Sets the program up and calls this function.
    Start(Definition),
    Defined(Definition),
    /// The same for a call with an argument that has no value. Only this copy tests its parameters
    /// where it uses them.
    Wary(Definition),
    /// Stands between a call through a pointer and a target with another signature.
    Adapter(Linked, Arc<Signature>),
    Maker(Placeholder),
    /// A call that the start-up code makes before the entry's, when it has so many handles.
    EarlierCall {
        function: Definition,
        made_handles: usize,
    },
    /// The same for one that makes a handle of this name.
    Construction {
        function: Definition,
        name: Arc<str>,
        made_handles: usize,
    },
    /// What a call to a function with a contract runs, and the two halves of that contract.
    StandIn(ContractId),
    Setup(ContractId),
    Abstract(ContractId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Global {
    Variable(Definition),
    Function(Linked),
    Literal(Arc<[u8]>),
    /// A variable that is declared and never defined.
    Undefined(Arc<str>),
    Word(Word),
    /// What the resolver of this `ifunc` has returned.
    Resolved(Definition),
    /// The last calls to functions whose results repeat.
    Calls,
    Placeholder(Placeholder),
}

/// A pointer that has no value yet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placeholder {
    pub name: Arc<str>,
    pub pointee: TypeId,
    pub depth: usize,
    pub may_be_null: bool,
}

/// A global of a pointer's size, which starts as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// The function that `exit` calls, once `atexit` has been used.
    ExitHook,
    /// The one that it calls last, once a stream has been given a buffer.
    FlushHook,
    /// Whether the environment has failed, as when `malloc` gave null. That excuses `abort`.
    HasFailed,
    /// Whether a standard stream has been closed.
    HasClosedStream,
    /// Whether a handler for a signal has been installed.
    HasHandler,
    /// If the path rests on a guess at the entry's arguments: one more than the id of the native
    /// that says which.
    Guess,
    /// Whether the running call has been given a size that no memory has.
    HasHugeSize,
    /// A handle that the entry's caller holds.
    Handle(usize),
    /// What the function that is verified against its contract was given for this parameter.
    Argument(usize),
    /// `argv` or `envp`, and the offset of its null pointer.
    Vector(List),
    End(List),
    /// The summary of its later strings: their text, and whether the path has used it.
    Text(List),
    IsSummarised(List),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum List {
    Arguments,
    Environment,
}

/// What a block is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Class {
    Global(Global),
    Local {
        variable: Option<(Arc<str>, TypeId)>,
        alignment: u64,
    },
    /// Made by this function of the library.
    From(&'static str),
    /// Made by `aligned_alloc` or its kin.
    Aligned(u64),
    /// What a parameter of the entry function points to.
    Argument(Argument),
    /// A string that the library has made, and that the program may not free.
    Library(Arc<str>),
    /// Made by `mmap`.
    Mapping,
    /// It lives as long as a descriptor is open, and holds its number.
    Descriptor,
    /// Memory of the caller's, as a setup describes it.
    Clump,
    /// What is remembered in order to check a contract.
    Snapshot,
}

/// What a `FILE` is from, and a `DIR`.
pub const OPENER: &str = "fopen";
pub const FOLDER_OPENER: &str = "opendir";
