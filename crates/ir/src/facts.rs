//! What a function keeps of its analyses. `analysis` computes these facts, and reads them.

use crate::{Pc, Reg, Variable};
use fixedbitset::FixedBitSet;
use std::sync::OnceLock;

#[derive(Clone, Debug)]
pub(crate) struct Blocks {
    /// Each block's first instruction, then the end of the code.
    pub starts: Vec<Pc>,
    pub block_of: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Liveness {
    pub blocks: Blocks,
    pub at_entry: Vec<FixedBitSet>,
    pub pinned: Vec<Variable>,
    /// Answers so far, for each instruction: before it, and during its call.
    pub lists: Vec<[OnceLock<Box<[Reg]>>; 2]>,
}
