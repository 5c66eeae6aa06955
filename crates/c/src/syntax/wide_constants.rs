//! Where the standard's rules apply to the x87, a floating constant has the precision of a
//! `long double` (C17 5.2.4.2.2p9). The type checker keeps only its rounded value, so its digits
//! are read again.

use crate::build::Excess;
use allpaths_ir::Format;
use rucc_base::float::{self, Float};
use rustc_hash::FxHashMap;

/// The extended values of a unit's constants, by their format and their rounded bits.
#[derive(Default)]
pub struct WideConstants(FxHashMap<(Format, u128), Vec<u128>>);

impl WideConstants {
    pub fn new<'a>(words: impl Iterator<Item = &'a str>, excess: Excess) -> WideConstants {
        let mut constants = WideConstants::default();
        if excess == Excess::Standard {
            words.for_each(|word| _ = constants.add(word));
        }
        constants
    }

    fn add(&mut self, word: &str) -> Option<()> {
        if !word.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return None;
        }
        let (digits, format, own) = match word.strip_suffix(['f', 'F']) {
            Some(digits) => (digits, Format::Single, float::Format::Single),
            None => (word, Format::Double, float::Format::Double),
        };
        let parse = |format| Float::parse(digits, format).ok().map(|(number, _)| number.to_bits());
        let (wide, known) =
            (parse(float::Format::X87Extended)?, self.0.entry((format, parse(own)?)).or_default());
        if !known.contains(&wide) {
            known.push(wide);
        }
        Some(())
    }

    /// There are several if different digits are rounded alike.
    pub fn of(&self, format: Format, bits: u128) -> &[u128] {
        self.0.get(&(format, bits)).map_or(&[], Vec::as_slice)
    }
}
