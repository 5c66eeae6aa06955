//! What is kept of a file once it has been read.

use super::{
    cbmc::Pragmas, contract::Annotation, promises::Promises, typedefs::Written,
    wide_constants::WideConstants,
};
use crate::build::Floats;
use rucc_base::{Interner, Symbol};
use rucc_diag::SourceMap;
use rucc_sema::{DeclId, Tast};
use rucc_target::TargetInfo;
use rucc_types::{TypeId, Types};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitId(pub usize);

/// A function or a variable of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclRef(pub DeclId);

/// A type of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeRef(pub TypeId);

/// A translation unit that has passed the type checker.
pub struct Unit {
    pub id: UnitId,
    pub is_library: bool,
    /// Whether it is in Xr0's dialect.
    pub is_x_file: bool,
    /// Whether it is compiled with `-fwrapv`.
    pub wraps: bool,
    /// Whether it is compiled with `-fno-strict-aliasing`.
    pub no_strict_aliasing: bool,
    /// Whether it is compiled with `-fno-builtin`.
    pub lacks_builtins: bool,
    pub floats: Floats,
    pub wide_constants: WideConstants,
    /// Its contracts, if annotations were looked for.
    pub annotations: Option<Vec<Annotation>>,
    pub pragmas: Pragmas,
    pub(super) digests: Digests,
    pub tast: Tast,
    pub types: Types,
    pub(super) written: Written,
    pub promises: Promises,
    pub names: Interner,
    pub sources: SourceMap,
    pub target: TargetInfo,
    /// The linker's id of each file that has been named so far.
    pub files: Vec<OnceLock<allpaths_ir::FileId>>,
}

/// Digests of a unit's tokens, which say whether a result still holds.
#[derive(Default)]
pub struct Digests {
    /// For a function, its definition. For another name, the initialisers that it occurs in.
    pub(super) pieces: FxHashMap<Symbol, Piece>,
    pub(super) rest: u128,
    /// The names that `asm` labels give to declarations.
    pub(super) labels: FxHashMap<Symbol, Vec<String>>,
    /// Whether some function's tokens were not found, or a definition can be reached under another
    /// name.
    pub(super) is_tangled: bool,
}

#[derive(Default)]
pub(super) struct Piece {
    pub(super) whole: u128,
    pub(super) head: u128,
    pub(super) mentions: Vec<Symbol>,
}
