//! A general state, ready to be run.

use crate::Shape;
use allpaths_ir::Value;
use allpaths_machine::State;
use allpaths_smt::Symbol;

pub struct General {
    pub start: Box<State>,
    pub shape: Shape,
    pub variables: Vec<Option<Symbol>>,
    pub leaves: Vec<Value>,
    pub block_symbols: Vec<Symbol>,
}

impl General {
    pub fn changed_blocks(&self) -> impl Iterator<Item = Symbol> {
        self.block_symbols.iter().copied()
    }
}
