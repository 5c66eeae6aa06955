//! Extracting, joining and extending. A word that is stored as bytes and loaded again comes back as
//! the same term.

use crate::BinaryOp::{Add, And, Mul, Or, Sub, Xor};
use crate::{Node, Term, Terms, Width};

/// How many operators a truncation passes on its way to the extensions that it cancels.
const TRUNCATION_DEPTH: u32 = 4;

impl Terms {
    /// Unlike `extract`, moves into arithmetic on extended values. Bytes cut that way could not be
    /// joined again.
    pub(super) fn truncate(&mut self, a: Term, width: Width) -> Term {
        match *self.node(a) {
            Node::Binary(op, x, y)
                if width < self.width(a) && self.narrows(a, width, TRUNCATION_DEPTH) =>
            {
                let (x, y) = (self.truncate(x, width), self.truncate(y, width));
                self.binary(op, x, y)
            }
            _ => self.extract(a, 0, width),
        }
    }

    /// Whether truncating the term leaves no truncation in it.
    fn narrows(&self, term: Term, width: Width, depth: u32) -> bool {
        match *self.node(term) {
            Node::ZeroExtend(inner) | Node::SignExtend(inner) => {
                self.rewriting && self.width(inner) <= width
            }
            Node::Binary(Add | Sub | Mul | And | Or | Xor, a, b) if depth > 0 => {
                self.narrows(a, width, depth - 1) && self.narrows(b, width, depth - 1)
            }
            _ => self.glance(term).choices > 0,
        }
    }

    pub(super) fn rewrite_extract(&mut self, a: Term, low: u32, width: Width) -> Option<Term> {
        let end = low + width.bits();
        if low >= self.unsigned_bits(a) || end <= self.trailing_zeros(a) {
            return Some(self.constant(width, 0));
        }
        Some(match *self.node(a) {
            Node::Extract(inner, offset) => self.extract(inner, offset + low, width),
            Node::Concat(high, rest) => {
                let boundary = self.width(rest).bits();
                if end <= boundary {
                    self.extract(rest, low, width)
                } else if low >= boundary {
                    self.extract(high, low - boundary, width)
                } else {
                    let high = self.extract(high, 0, Width::new(end - boundary));
                    let rest = self.extract(rest, low, Width::new(boundary - low));
                    self.concat(high, rest)
                }
            }
            Node::ZeroExtend(inner) | Node::SignExtend(inner) => {
                let available = self.width(inner).bits();
                let start = low.min(available - 1);
                let kept = self.extract(inner, start, Width::new(end.min(available) - start));
                self.resize(kept, width, matches!(self.node(a), Node::SignExtend(_)))
            }
            // Only all that a left shift kept: smaller parts could not be fused again.
            Node::Binary(Mul, inner, factor)
                if self.as_constant(factor) == Some(1 << low) && end == self.width(a).bits() =>
            {
                self.extract(inner, 0, width)
            }
            _ => return None,
        })
    }

    pub(super) fn rewrite_concat(&mut self, high: Term, low: Term, width: Width) -> Option<Term> {
        if self.as_constant(high) == Some(0) {
            return Some(self.resize(low, width, false));
        }
        if let Some(fused) = self.fuse(high, low, width) {
            return Some(fused);
        }
        Some(match (*self.node(high), *self.node(low)) {
            (Node::ZeroExtend(inner) | Node::SignExtend(inner), _) => {
                let joined = self.concat(inner, low);
                self.resize(joined, width, matches!(self.node(high), Node::SignExtend(_)))
            }
            (Node::Extract(whole, 0), Node::Constant(0)) if self.width(whole) == width => {
                self.binary_with(Mul, whole, 1 << self.width(low).bits())
            }
            // Joins nest to the right, so that neighbours meet.
            (Node::Concat(top, middle), _) => {
                let rest = self.concat(middle, low);
                self.concat(top, rest)
            }
            (_, Node::Concat(middle, bottom)) => {
                let upper_width = Width::new(width.bits() - self.width(bottom).bits());
                let upper = self.fuse(high, middle, upper_width)?;
                self.concat(upper, bottom)
            }
            _ => return None,
        })
    }

    /// Two neighbours as one term that is no join.
    fn fuse(&mut self, high: Term, low: Term, width: Width) -> Option<Term> {
        let low_width = self.width(low);
        if let (Some(high), Some(low)) = (self.as_constant(high), self.as_constant(low)) {
            return Some(self.constant(width, high << low_width.bits() | low));
        }
        if let Node::Extract(whole, start) = *self.node(high)
            && let Some(start) = start.checked_sub(low_width.bits())
            && self.extract(whole, start, low_width) == low
        {
            return Some(self.extract(whole, start, width));
        }
        let sign = match *self.node(high) {
            Node::SignExtend(inner) => inner,
            _ => high,
        };
        let copies_sign = self.width(sign) == Width::W1
            && sign == self.extract(low, low_width.bits() - 1, Width::W1);
        copies_sign.then(|| self.resize(low, width, true))
    }

    pub(super) fn rewrite_extension(
        &mut self,
        a: Term,
        width: Width,
        signed: bool,
    ) -> Option<Term> {
        let narrow = self.width(a);
        match *self.node(a) {
            Node::ZeroExtend(inner) => Some(self.resize(inner, width, false)),
            Node::SignExtend(inner) if signed => Some(self.resize(inner, width, true)),
            // The truncation lost nothing.
            Node::Extract(whole, 0) if self.significant_bits(whole, signed) <= narrow.bits() => {
                Some(if width <= self.width(whole) {
                    self.extract(whole, 0, width)
                } else {
                    self.resize(whole, width, signed)
                })
            }
            _ if signed && self.is_non_negative(a) => Some(self.resize(a, width, false)),
            _ if !signed && narrow == Width::W1 => {
                let [zero, one] = [0, 1].map(|value| self.constant(width, value));
                Some(self.ite(a, one, zero))
            }
            _ => None,
        }
    }

    pub(crate) fn significant_bits(&self, term: Term, signed: bool) -> u32 {
        if signed { self.signed_bits(term) } else { self.unsigned_bits(term) }
    }

    /// The operands at a smaller width, if both are extensions of this kind, or constants, that fit
    /// it.
    pub(super) fn narrowed(&mut self, a: Term, b: Term, signed: bool) -> Option<(Term, Term)> {
        let inner_bits = |term| match *self.node(term) {
            Node::SignExtend(inner) if signed => Some(self.width(inner).bits()),
            Node::ZeroExtend(inner) => Some(self.width(inner).bits() + u32::from(signed)),
            Node::Constant(_) => Some(self.significant_bits(term, signed).max(1)),
            _ => None,
        };
        let narrow = Width::new(inner_bits(a)?.max(inner_bits(b)?));
        (narrow < self.width(a)).then(|| (self.extract(a, 0, narrow), self.extract(b, 0, narrow)))
    }
}
