//! A function with C's types compiled away: the step between the parser's tree and the IR.
//!
//! Addresses, scaling and conversions are explicit here, and statements are labels and jumps. What
//! remains for the lowering is where values live, and when the life of a block begins and ends.

mod call;
mod draft;
mod expr;
mod operators;
mod variadic;

pub use call::Signature;
pub use draft::Draft;
pub use expr::{Bits, Case, Demands, Expr, Node, Place, Repr};

use allpaths_ir::{Location, TypeId};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

pub struct Body {
    pub name: Arc<str>,
    pub at: Location,
    pub is_library: bool,
    /// This many first locals are the parameters.
    pub parameters: usize,
    pub locals: Vec<Local>,
    /// The first is the function's own. A parent precedes its children.
    pub scopes: Vec<Scope>,
    /// The scope that each label stands in.
    pub labels: Vec<ScopeId>,
    pub has_gotos: bool,
    pub calls_setjmp: bool,
    pub code: Expr,
}

pub struct Scope {
    pub parent: Option<ScopeId>,
    pub locals: Vec<LocalId>,
}

/// A variable, or a temporary that the source does not name.
pub struct Local {
    pub repr: Repr,
    pub storage: Storage,
    pub variable: Option<Variable>,
    pub alignment: u64,
    /// Whether a read may find it indeterminate.
    pub is_doubtful: bool,
    /// Whether it is read-only once it has been initialised.
    pub is_constant: bool,
    /// Whether `longjmp` may undo a change to it.
    pub may_be_clobbered: bool,
    /// Runs on every way out of its scope: GNU's `cleanup` attribute.
    pub cleanup: Option<Expr>,
}

impl Local {
    pub fn is_surely_written(&self) -> bool {
        self.storage == Storage::Register && !self.is_doubtful
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Register,
    /// A block of this size, for all of its scope.
    Block(u64),
    /// A block that [`Node::Allocate`] makes.
    VariableLength,
}

#[derive(Clone)]
pub struct Variable {
    pub name: Arc<str>,
    pub ty: TypeId,
    pub size: u64,
}
