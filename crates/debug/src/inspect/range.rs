//! The least and the greatest that a number can be on a path, found by bisection over keys that
//! sort as the values do.
//!
//! An end moves inwards only on a proof. So where the solver gives up, the range still holds but
//! may be too wide.

use super::{Inspector, Item};
use allpaths_ir::{BinaryOp, CompareOp, FloatCompareOp, Kind, Scalar};
use allpaths_smt::Term;

#[derive(Clone, Copy)]
struct End {
    bits: u128,
    /// Whether some execution is known to give this value.
    is_reached: bool,
}

impl Inspector<'_, '_> {
    /// The value, and its range on this path if it is a number that is not known.
    pub fn print(&mut self, item: &Item) -> String {
        let text = self.show(item);
        let Some((scalar, term)) = item.ty.scalar().zip(self.open_term(item)) else { return text };
        let is_nan = match scalar {
            Scalar::Float(format) => {
                self.machine.terms.float_compare(FloatCompareOp::Unordered, format, term, term)
            }
            _ => Term::FALSE,
        };
        let is_number = self.machine.terms.not(is_nan);
        if self.decide(is_number) == Some(false) {
            return format!("{text}, always NaN");
        }
        let ends = [false, true].map(|is_greatest| self.end(term, scalar, is_number, is_greatest));
        let range = match ends.map(|end| self.literal(&item.ty, end.bits)) {
            [only, _] if ends[0].bits == ends[1].bits => format!("always {only}"),
            _ if scalar == Scalar::Bool => "true or false".to_owned(),
            [least, greatest] => format!("from {least} to {greatest}"),
        };
        let nan = self.decide(is_nan);
        let is_exact = nan.is_some()
            && (ends[0].bits == ends[1].bits || ends.iter().all(|end| end.is_reached));
        let doubt = if is_exact { "" } else { " (perhaps narrower: the solver gave up)" };
        format!("{text}, {range}{}{doubt}", if nan == Some(false) { "" } else { " or NaN" })
    }

    /// The term of a pointer that was cast to a number is only its offset.
    fn open_term(&mut self, item: &Item) -> Option<Term> {
        let value = self
            .read(item)
            .ok()
            .filter(|value| value.kind() == Kind::Symbolic && value.object().is_none())?;
        value.term().filter(|term| self.machine.terms.as_constant(*term).is_none())
    }

    fn end(&mut self, term: Term, scalar: Scalar, is_number: Term, is_greatest: bool) -> End {
        let (width, terms, is_float) =
            (scalar.width(), &mut self.machine.terms, matches!(scalar, Scalar::Float(_)));
        let (sign, mask) = (width.sign_bit(), width.mask());
        let key = if is_float {
            let is_negative = terms.compare_with(CompareOp::SLt, term, 0);
            let (flipped, moved) = (terms.not(term), terms.binary_with(BinaryOp::Xor, term, sign));
            terms.ite(is_negative, flipped, moved)
        } else {
            term
        };
        let (order, bias) =
            if scalar.is_signed() { (CompareOp::SLe, sign) } else { (CompareOp::ULe, 0) };
        // Counts from the end that is sought.
        let key_at = |distance: u128| (if is_greatest { mask - distance } else { distance }) ^ bias;
        let (mut low, mut high, mut is_reached) = (0, mask, true);
        while low < high {
            let middle = if low == 0 { 0 } else { low + (high - low) / 2 };
            let terms = &mut self.machine.terms;
            let bound = terms.constant(width, key_at(middle));
            let reaches = if is_greatest {
                terms.compare(order, bound, key)
            } else {
                terms.compare(order, key, bound)
            };
            let reaches = terms.and(reaches, is_number);
            match self.decide(reaches) {
                Some(false) => low = middle + 1,
                answer => (high, is_reached) = (middle, answer.is_some()),
            }
        }
        let bits = match key_at(low) {
            key if !is_float => key,
            key if key & sign == 0 => !key & mask,
            key => key ^ sign,
        };
        End { bits, is_reached }
    }
}
