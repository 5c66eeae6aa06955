//! Division and remainder, whose circuits are large: by powers of two they are slices, and on
//! extended values narrow.

use crate::BinaryOp::{self, And, LShr, SDiv, SRem, UDiv, URem};
use crate::{Term, Terms};

impl Terms {
    pub(super) fn rewrite_division(&mut self, op: BinaryOp, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let (signed, remainder) = (matches!(op, SDiv | SRem), matches!(op, URem | SRem));
        if signed && self.is_non_negative(a) && self.is_non_negative(b) {
            return Some(self.binary(if remainder { URem } else { UDiv }, a, b));
        }
        if remainder && (a == b || self.as_constant(a) == Some(0)) {
            return Some(self.constant(width, 0));
        }
        let divisor = self.as_constant(b).filter(|&divisor| divisor != 0)?;
        let fits_below = self.unsigned_bits(a) <= divisor.ilog2();
        Some(match op {
            URem | SRem if divisor == 1 => self.constant(width, 0),
            SRem if divisor == width.mask() => self.constant(width, 0),
            SDiv if divisor == width.mask() => self.negate(a),
            SDiv if divisor == 1 => a,
            UDiv if divisor.is_power_of_two() => self.binary_with(LShr, a, divisor.ilog2().into()),
            URem if divisor.is_power_of_two() => self.binary_with(And, a, divisor - 1),
            UDiv if fits_below => self.constant(width, 0),
            URem if fits_below => a,
            URem | SRem
                if self.split_constant(op, a).is_some_and(|(_, inner)| inner == divisor) =>
            {
                a
            }
            _ => {
                // The one signed division that overflows, by -1, is dealt with above.
                let (a, b) = self.narrowed(a, b, signed)?;
                let narrow = self.binary(op, a, b);
                self.resize(narrow, width, signed)
            }
        })
    }
}
