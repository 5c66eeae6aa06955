//! Inputs: symbols in a search, and an oracle's values in a concrete run.

use super::Machine;
use crate::{
    Site, Step,
    memory::{Bytes, Fill},
};
use allpaths_ir::{InputInfo, InputSource, ObjectId, Scalar, Value, Width};
use allpaths_smt::Symbol;
use std::{rc::Rc, sync::Arc};

/// Symbols that are not inputs have this bit set.
const UNKNOWN_SYMBOL: u32 = 1 << 31;
/// The variables of summaries have both of these.
pub(crate) const SUMMARY_SYMBOL: u32 = 3 << 30;

/// The type of [`Machine::input_length`].
pub(crate) const LENGTH: Scalar = Scalar::Unsigned(Width::new(30));

/// How the n-th input of a path is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbering {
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
        let index = (symbol.0 & !SUMMARY_SYMBOL) >> if self == Numbering::Plain { 0 } else { 8 };
        match symbol.0 & SUMMARY_SYMBOL {
            SUMMARY_SYMBOL => SymbolRole::Variable,
            UNKNOWN_SYMBOL => SymbolRole::Unknown(index),
            _ => SymbolRole::Input(index),
        }
    }
}

/// What a symbol stands for, with its number on the path.
pub(crate) enum SymbolRole {
    Input(u32),
    Unknown(u32),
    /// A value that varies among the states of a summary.
    Variable,
}

/// Supplies the inputs of a concrete run, in the order that the program reads them.
pub trait Oracle: std::any::Any {
    fn scalar(&mut self, info: &InputInfo) -> u128;

    /// An input of which only `!= 0` matters.
    fn choice(&mut self, info: &InputInfo) -> u128 {
        self.scalar(info)
    }

    /// The elements of a block of this length that are not 0, by index.
    fn elements(&mut self, info: &InputInfo, length: u64) -> Vec<(u64, u128)>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Given {
    Scalar(u128),
    /// A block's contents: all zero but for these.
    Elements {
        length: u64,
        nonzero: Vec<(u64, u128)>,
    },
    /// No value yet: a scalar's symbol, or that of a block with its size in bytes.
    Symbol(Symbol, Option<Value>),
}

/// An input that a run has read.
#[derive(Clone, Debug)]
pub struct Input {
    pub info: InputInfo,
    pub site: Site,
    pub given: Given,
}

impl Machine<'_> {
    /// Any value of the input's type.
    pub fn input(&mut self, info: &InputInfo) -> Value {
        let (width, symbol) = (info.scalar.width(), self.next_input(info, false));
        match &mut self.oracle {
            Some(oracle) => {
                let bits = oracle.scalar(info) & width.mask();
                self.record_input(info, Given::Scalar(bits));
                self.constant(width, bits)
            }
            None => {
                self.record_input(info, Given::Symbol(symbol, None));
                Value::symbolic(width, self.terms.symbol(symbol, width))
            }
        }
    }

    /// The length of a block that is an input. Replays and guesses prefer short ones.
    pub fn input_length(&mut self, name: Arc<str>, source: InputSource) -> Value {
        self.state.history.lengths |= 1_u64.checked_shl(self.state.history.inputs).unwrap_or(0);
        self.input(&InputInfo { name, scalar: LENGTH, source })
    }

    /// Makes all of a block an input, as elements of the input's type. They have 8, 16, 32 or 64
    /// bits.
    pub fn fill_with_input(&mut self, id: ObjectId, info: &InputInfo) -> Step<()> {
        let (element, symbol, size) =
            (info.scalar.width(), self.next_input(info, true), self.size_of(id)?);
        let Some(oracle) = &mut self.oracle else {
            self.record_input(info, Given::Symbol(symbol, Some(size)));
            Rc::make_mut(self.bytes_mut(id)?).reset(Fill::Unknown { symbol, element });
            return Ok(());
        };
        let length = size.bits().div_ceil(element.bytes().into());
        let mut nonzero = oracle.elements(info, length);
        nonzero.retain(|(index, bits)| *index < length && bits & element.mask() != 0);
        Rc::make_mut(self.bytes_mut(id)?).reset(Fill::Zero);
        for (index, bits) in &nonzero {
            let offset = index * u64::from(element.bytes());
            let fitting = Width::new(8 * (size.bits() - offset).min(element.bytes().into()) as u32);
            self.write_at(id, Value::int(Width::W64, offset), Value::int(fitting, *bits as u64))?;
        }
        self.record_input(info, Given::Elements { length, nonzero });
        Ok(())
    }

    /// Any value, for a model that cannot compute its result from symbolic arguments. A replay must
    /// compute it.
    pub fn unknown(&mut self, width: Width) -> Value {
        let symbol = self.next_unknown(width, false);
        Value::symbolic(width, self.terms.symbol(symbol, width))
    }

    /// The same for a value that follows from an input, and can lead out of a loop as a new input
    /// would.
    pub fn unknown_from_input(&mut self, width: Width) -> Value {
        let value = self.unknown(width);
        self.note_input(InputSource::Environment);
        value
    }

    /// The same for all the elements of a block.
    pub fn fill_with_unknown(&mut self, id: ObjectId, element: Width) -> Step<()> {
        let symbol = self.next_unknown(element, true);
        Rc::make_mut(self.bytes_mut(id)?).reset(Fill::Unknown { symbol, element });
        Ok(())
    }

    /// Makes a block stand for any contents: any numbers if `is_readable`, else anything, so that a
    /// read gives up.
    pub(crate) fn forget_contents(
        &mut self,
        id: ObjectId,
        is_readable: bool,
        symbol: Option<Symbol>,
    ) -> Step<()> {
        let element = self.element_width_of(id)?;
        let symbol = symbol.unwrap_or_else(|| self.next_unknown(element, true));
        let fill = if is_readable { Fill::Unknown { symbol, element } } else { Fill::Forgotten };
        *self.bytes_mut(id)? = Rc::new(Bytes::new(None, fill));
        Ok(())
    }

    /// Whether a concrete run's next input is not 0.
    pub(super) fn concrete_choice(&mut self, info: &InputInfo) -> Option<bool> {
        let bits = self.oracle.as_mut()?.choice(info) & info.scalar.width().mask();
        self.record_input(info, Given::Scalar(bits));
        Some(bits != 0)
    }

    #[inline]
    pub(super) fn note_input(&mut self, source: InputSource) {
        self.state.history.note_input(source);
        if source == InputSource::Choice {
            self.state.history.drift.has_new_unknown = true;
            self.state.history.stretch.has_approximated |= self.is_in_starting_loop();
        }
    }

    fn next_input(&mut self, info: &InputInfo, is_array: bool) -> Symbol {
        self.note_input(info.source);
        self.state.history.inputs += 1;
        self.numbering.symbol(self.state.history.inputs - 1, info.scalar.width(), is_array)
    }

    pub(crate) fn next_unknown(&mut self, width: Width, is_array: bool) -> Symbol {
        self.state.history.heads.disturb();
        self.state.history.unknowns += 1;
        self.state.history.drift.has_new_unknown = true;
        Symbol(
            UNKNOWN_SYMBOL | self.numbering.symbol(self.state.history.unknowns, width, is_array).0,
        )
    }

    fn record_input(&mut self, info: &InputInfo, given: Given) {
        if self.inputs_read.is_some() {
            let input = Input { info: info.clone(), site: self.user_site(), given };
            self.inputs_read.get_or_insert_default().push(input);
        }
    }
}
