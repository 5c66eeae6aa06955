//! What is known of a processor so far, and how each family reads its options.

use super::Unsettled;
use crate::build::{
    known::{is_among, refusal},
    macros::Macros,
    target::Target,
};

pub struct Processor {
    pub target: Target,
    pub macros: Macros,
    pub unsettled: Option<Unsettled>,
}

impl Processor {
    pub(super) fn set_pointer_bits(&mut self, bits: u32, word: &str) -> Result<(), String> {
        let target = self.target.with_pointer_bits(bits);
        self.target =
            target.ok_or_else(|| format!("{word} does not fit the target {}", self.target))?;
        Ok(())
    }

    pub(super) fn unsettle(&mut self, option: &str, patterns: &str) -> &mut Unsettled {
        let unsettled = self.unsettled.get_or_insert_default();
        if !is_among(option, &unsettled.option) {
            unsettled.option = format!("{} {option}", unsettled.option).trim_start().into();
        }
        unsettled.patterns += &format!(" {patterns}");
        unsettled
    }
}

/// The last word that starts in this way, and the rest of it.
pub(super) fn last<'a>(words: &[&'a str], start: &str) -> Option<(&'a str, &'a str)> {
    words.iter().rev().find_map(|word| Some((*word, word.strip_prefix(start)?)))
}

pub(super) fn refuse_others(words: &[&str], patterns: &str) -> Result<(), String> {
    words.iter().find(|word| !is_among(word, patterns)).map_or(Ok(()), |word| Err(refusal(word)))
}
