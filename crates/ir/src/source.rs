//! The way back from code to the source: positions and variables.

use crate::{FileId, Pc, Reg, TypeId};
use std::{ops::Range, sync::Arc};

/// Lines and columns count from 1, and are 0 where unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The register holds the value.
    Register(Reg),
    /// The register points to the block that holds it.
    Block(Reg),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub ty: TypeId,
    pub place: Place,
    pub is_parameter: bool,
    /// Live in all of its scope, read or not. Under leak checks, a pointer keeps its block
    /// reachable this way.
    pub is_pinned: bool,
    pub scope: Range<Pc>,
}

impl Variable {
    pub fn reg(&self) -> Reg {
        let (Place::Register(reg) | Place::Block(reg)) = self.place;
        reg
    }
}
