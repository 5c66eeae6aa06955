//! What a term can be: a set of values, and bits that are known.

use crate::values::Values;
use crate::{Term, Terms, Width};

/// All ones in the lowest `count` bits.
pub(super) fn low_ones(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count.min(128)).unwrap_or(0)
}

/// The bits known to be zero and those known to be one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Bits {
    pub zeros: u128,
    pub ones: u128,
}

impl Bits {
    /// The bits of `value` that are in `mask`.
    pub fn of(value: u128, mask: u128) -> Bits {
        Bits { zeros: !value & mask, ones: value & mask }
    }

    pub fn known(self) -> u128 {
        self.zeros | self.ones
    }

    pub fn inverted(self) -> Bits {
        Bits { zeros: self.ones, ones: self.zeros }
    }

    pub fn map(self, change: impl Fn(u128) -> u128) -> Bits {
        Bits { zeros: change(self.zeros), ones: change(self.ones) }
    }

    pub fn xor(self, other: Bits) -> Bits {
        Bits::of(self.ones ^ other.ones, self.known() & other.known())
    }

    /// What either tells.
    pub fn with(self, other: Bits) -> Bits {
        Bits { zeros: self.zeros | other.zeros, ones: self.ones | other.ones }
    }
}

#[derive(Clone)]
pub(super) struct Range {
    pub values: Values,
    pub bits: Bits,
}

/// A term has no value left.
pub(super) struct Clash;

impl Range {
    /// What the term's glance tells.
    pub fn of(terms: &Terms, term: Term) -> Range {
        let width = terms.width(term);
        if let Some(value) = terms.as_constant(term) {
            return Range { values: Values::single(value), bits: Bits::of(value, width.mask()) };
        }
        let greatest = low_ones(terms.unsigned_bits(term));
        let values = if terms.is_non_negative(term) || terms.signed_bits(term) == width.bits() {
            Values::between(0, greatest)
        } else {
            let greatest = low_ones(terms.signed_bits(term) - 1) as i128;
            Values::between_signed(width, -greatest - 1, greatest)
        };
        Range {
            values,
            bits: Bits::of(0, width.mask() & !greatest | low_ones(terms.trailing_zeros(term))),
        }
    }

    /// Adds what is known, lets values and bits tighten each other, and tells whether anything
    /// changed.
    pub fn narrow(
        &mut self,
        width: Width,
        values: Option<&Values>,
        bits: Bits,
    ) -> Result<bool, Clash> {
        let bits = self.bits.with(bits.map(|bits| bits & width.mask()));
        let values = values.filter(|values| !self.values.is_subset(values));
        if values.is_none() && bits == self.bits {
            return Ok(false);
        }
        if let Some(values) = values {
            self.values = self.values.intersection(values);
        }
        if self.values.is_empty() || bits.zeros & bits.ones != 0 {
            return Err(Clash);
        }
        if self.values.intervals().any(|interval| trim(interval, bits, width) != Some(interval)) {
            self.values = self
                .values
                .intervals()
                .filter_map(|interval| trim(interval, bits, width))
                .collect();
        }
        if self.values.is_empty() {
            return Err(Clash);
        }
        let (least, greatest) = self.values.bounds();
        let common = width.mask() & !low_ones(128 - (least ^ greatest).leading_zeros());
        self.bits = bits.with(Bits::of(least, common));
        if self.bits.zeros & self.bits.ones == 0 { Ok(true) } else { Err(Clash) }
    }
}

/// Moves the ends inwards to where the known bits allow, going by their extremes and by the lowest
/// known bits.
fn trim((low, high): (u128, u128), bits: Bits, width: Width) -> Option<(u128, u128)> {
    let (low, high) = (low.max(bits.ones), high.min(!bits.zeros & width.mask()));
    let mask = low_ones(bits.known().trailing_ones());
    let low = low.checked_add(bits.ones.wrapping_sub(low) & mask)?;
    Some((low, high.checked_sub(high.wrapping_sub(bits.ones) & mask)?))
}
