//! A whole function, with its locals and its scopes.

use super::{Expr, LocalId, Repr, ScopeId};
use allpaths_ir::{Location, TypeId};
use std::sync::Arc;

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
    pub has_short_loops: bool,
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
    /// Whether it has to stay live, so that a descriptor in it does not seem lost.
    pub may_hold_descriptor: bool,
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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub parameters: Vec<Repr>,
    pub is_variadic: bool,
    pub result: Repr,
}
