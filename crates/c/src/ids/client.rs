//! Names what the code that calls the entry needs at run time.

use allpaths_ir::{ClassId, Scalar, TypeId};
use std::{path::PathBuf, sync::Arc};

/// What each function pointer among the arguments points to.
pub const CALLBACK: &str = "<callback>";
/// The limit of a search that has left out the earlier calls whose arguments it cannot make.
pub const GUESSED_CALLS: (&str, u64) = ("earlier calls with guessed arguments", 0);
/// That of one which follows a single handle of each type through its life.
pub const ONE_HANDLE: (&str, u64) = ("lasting handle of each type", 1);
/// That of one which goes on only where a constructor has returned 0.
pub const UNCLEAR_RESULTS: (&str, u64) = ("positive results of constructors", 0);
/// Memory that is as large as it is used has this size.
pub const RAW_SIZE: u64 = 1 << 20;

/// A block that an argument points to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Argument {
    /// As in `*list` or `list->name`.
    pub name: Arc<str>,
    /// The parameter that leads to it.
    pub parameter: Arc<str>,
    /// Its type, or that of its elements.
    pub ty: Option<TypeId>,
    pub extent: Extent,
}

impl Argument {
    /// The clause for a guess at what this parameter points to.
    pub fn has_wrong_contents(parameter: &str) -> String {
        format!("`{parameter}` has the wrong contents")
    }
}

/// Who is to blame if an access leaves such a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Extent {
    /// The function.
    Known,
    /// The function if it reads, and the caller if it writes.
    String,
    /// The caller, who might have passed a larger one.
    Guessed,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ClientOperation {
    /// The path rests on a guess from here on. The clause says how that may be wrong.
    Guess(Arc<str>),
    /// Takes a size, and gives a block whose parts are made when they are read. Its arrays are made
    /// at once, which is a guess unless the function only fills them.
    LendUnmade {
        class: ClassId,
        is_output: bool,
    },
    LendUnwritten(ClassId),
    /// Takes a call's arguments, and records it in a concrete run.
    Record(Arc<Record>),
    /// Takes a handle of this name, and what a call on it has returned. Gives the one to go on
    /// with.
    Succeed(Arc<str>),
    /// Looks for a leak. The caller holds what the arguments point to.
    CheckLeaks,
    /// The caller takes over the blocks that nothing else holds.
    Release,
}

/// How to write a call down.
#[derive(PartialEq, Eq, Hash)]
pub struct Record {
    pub function: Arc<str>,
    /// That of the entry.
    pub file: PathBuf,
    /// If the entry's file does not declare it.
    pub prototype: Option<String>,
    pub arguments: Vec<Spelling>,
    /// The handle that it returns.
    pub handle: Option<Arc<str>>,
    pub returns_pointer: bool,
    pub returns_number: bool,
    pub is_entry: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Spelling {
    Number(Scalar),
    /// A struct, or a number that no literal can spell.
    Bytes(TypeId),
    Handle(Arc<str>),
    /// The address of the variable that holds this handle.
    HandleAddress(Arc<str>),
    /// A new object, which becomes this handle.
    Unwritten(Arc<str>),
    /// A block that the input of this name fills. A text has a terminator after that.
    Elements {
        input: Arc<str>,
        is_text: bool,
    },
    Object(TypeId),
    /// A block whose contents no real violation depends on.
    Guessed(Arc<str>),
    /// The end of the block that this other argument points to.
    End(usize),
    Callback,
    Stream,
}
