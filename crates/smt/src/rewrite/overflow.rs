//! Overflow checks. Small operands cannot overflow, and with one operand constant the check is a
//! range of the other.

use crate::{CompareOp, OverflowOp, Term, Terms};

impl Terms {
    pub(super) fn rewrite_overflow(&mut self, op: OverflowOp, a: Term, b: Term) -> Option<Term> {
        let width = self.width(a);
        let (a_bits, b_bits) =
            (self.significant_bits(a, op.is_signed()), self.significant_bits(b, op.is_signed()));
        let result_bits = match op {
            OverflowOp::USub => return Some(self.compare(CompareOp::ULt, a, b)),
            OverflowOp::SSub if a == b => 0,
            OverflowOp::SMul | OverflowOp::UMul => a_bits + b_bits,
            _ => a_bits.max(b_bits) + 1,
        };
        if result_bits <= width.bits() {
            return Some(Term::FALSE);
        }
        let constant = self.as_constant(b)?;
        let (least, greatest) = (width.signed(width.sign_bit()), (width.mask() >> 1) as i128);
        let signed =
            |low: i128, high: i128| (low as u128 & width.mask(), high as u128 & width.mask());
        let (low, high) = match (op, width.signed(constant)) {
            (_, 0) => return Some(Term::FALSE),
            (OverflowOp::UAdd, _) => (0, width.mask() - constant),
            (OverflowOp::UMul, _) => (0, width.mask() / constant),
            (OverflowOp::SAdd, c @ 1..) => signed(least, greatest - c),
            (OverflowOp::SAdd, c) => signed(least - c, greatest),
            (OverflowOp::SSub, c @ 1..) => signed(least + c, greatest),
            (OverflowOp::SSub, c) => signed(least, greatest + c),
            (_, c @ 1..) => signed(least / c, greatest / c),
            (_, -1) => signed(-greatest, greatest),
            (_, c) => signed(greatest / c, least / c),
        };
        let fits = self.within(a, low, high);
        Some(self.not(fits))
    }
}
