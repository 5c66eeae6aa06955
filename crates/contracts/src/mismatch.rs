//! The ways in which a state can fail to be one of a sketch's outcomes.

use allpaths_ir::ObjectId;
use allpaths_machine::{Object, Site, Violation};
use allpaths_smt::Term;

pub enum Mismatch {
    Difference(Difference),
    /// The sketch goes no further than this on any path.
    Condition(Site),
    Fault(Violation, Site),
    /// What a path of the sketch assumes does not hold.
    Assumption,
}

pub struct Difference {
    pub object: ObjectId,
    /// Of the value that differs. `None` if the object itself does.
    pub offset: Option<u64>,
    /// `None` if nothing leads to the object, or ever did.
    pub route: Option<Route>,
    pub unlike: Unlike,
    /// For a block that is too small: its bytes from the pointer on, and those of the sketch's.
    pub sizes: [u64; 2],
    /// For a value that differs: where the sketch's block starts in the object.
    pub base: u64,
}

/// A way to an object: from a variable, through pointers.
#[derive(Clone)]
pub struct Route {
    pub root: ObjectId,
    pub pointers: Vec<Hop>,
}

#[derive(Clone, Copy)]
pub struct Hop {
    /// Where the pointer lies in the object before, and where it points in the next.
    pub at: u64,
    pub offset: u64,
}

/// What the state has, against what the sketch has.
#[derive(Clone)]
pub enum Unlike {
    /// With the sketch's block, and where it starts in the state's.
    Value {
        expected: Object,
        base: Term,
    },
    /// A value that the sketch's choice cannot have.
    OutOfRange,
    Indeterminate,
    NoBlock,
    Dangling,
    Elsewhere,
    NotOnHeap,
    NotNew,
    ReadOnly,
    Global,
    Overlaps,
    TooSmall {
        room: Term,
        needed: Term,
    },
    Unmentioned,
    Freed,
    NotFreed,
}
