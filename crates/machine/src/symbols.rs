//! The names of symbols, and what a name says of its symbol.

use allpaths_ir::Width;
use allpaths_smt::Symbol;

/// Symbols that are not inputs have this bit set.
pub(crate) const UNKNOWN_SYMBOL: u32 = 1 << 31;

/// The variables of general states have both of these.
pub const VARIABLE_SYMBOL: u32 = 3 << 30;

/// How the n-th input of a path is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Numbering {
    #[default]
    Plain,
    /// With its sort in the name, so that paths that read different inputs can be merged.
    Sorted,
}

impl Numbering {
    /// A path must not come near this many symbols of one kind, if they are sorted.
    pub const MOST_SORTED: u32 = 1 << 21;

    pub fn symbol(self, index: u32, width: Width, is_array: bool) -> Symbol {
        Symbol(if self == Numbering::Plain {
            index
        } else {
            index << 8 | u32::from(is_array) << 7 | (width.bits() - 1)
        })
    }

    pub fn role(self, symbol: Symbol) -> SymbolRole {
        let index = (symbol.0 & !VARIABLE_SYMBOL) >> if self == Numbering::Plain { 0 } else { 8 };
        match symbol.0 & VARIABLE_SYMBOL {
            VARIABLE_SYMBOL => SymbolRole::Variable,
            UNKNOWN_SYMBOL => SymbolRole::Unknown(index),
            _ => SymbolRole::Input(index),
        }
    }
}

/// What a symbol stands for, with its number on the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolRole {
    Input(u32),
    Unknown(u32),
    /// A value that varies among the states that a general state covers.
    Variable,
}
