//! Comparisons. An equation is solved as far as it can be, and both kinds drop the extensions of
//! their operands.

use super::Sum;
use crate::CompareOp::{self, Eq, SLt, ULt};
use crate::concrete::odd_inverse;
use crate::{BinaryOp, Node, Term, Terms, Width};

/// An equation is solved through at most this many operators, so that rewriting stays shallow.
const SOLVING_DEPTH: u32 = 64;

impl Terms {
    pub(super) fn rewrite_equal(&mut self, a: Term, b: Term) -> Option<Term> {
        if a == b {
            return Some(Term::TRUE);
        }
        if self.width(a) == Width::W1 {
            let differ = self.binary(BinaryOp::Xor, a, b);
            return Some(self.not(differ));
        }
        if let Some((a, b)) = self.narrowed(a, b, false).or_else(|| self.narrowed(a, b, true)) {
            return Some(self.compare(Eq, a, b));
        }
        for (choice, other) in [(a, b), (b, a)] {
            if let Node::Ite(condition, x, y) = *self.node(choice)
                && (x == other || y == other)
                && self.depth(choice) <= SOLVING_DEPTH
            {
                let (x, y) = (self.compare(Eq, x, other), self.compare(Eq, y, other));
                return Some(self.ite(condition, x, y));
            }
        }
        let has_product = self.glance(a).has_product || self.glance(b).has_product;
        let expanded = if has_product { self.linear_difference(a, b) } else { None };
        let difference = expanded.unwrap_or_else(|| Sum::difference(self, a, b));
        Some(self.is_zero(difference))
    }

    fn is_zero(&mut self, mut sum: Sum) -> Term {
        let width = sum.width;
        let zeros =
            |&(part, factor): &(Term, u128)| factor.trailing_zeros() + self.trailing_zeros(part);
        let Some(common_zeros) = sum.parts.iter().map(zeros).min() else {
            return Term::from_bool(sum.constant == 0);
        };
        if sum.constant.trailing_zeros() < common_zeros.min(width.bits()) {
            return Term::FALSE;
        }
        if let [(part, factor)] = sum.parts[..]
            && self.depth(part) <= SOLVING_DEPTH
        {
            let shift = factor.trailing_zeros();
            let narrow = Width::new(width.bits() - shift);
            let value =
                (width.negate(sum.constant) >> shift).wrapping_mul(odd_inverse(factor >> shift));
            let part = self.resize(part, narrow, false);
            return if factor == 1 {
                self.equal_to(part, value)
            } else {
                self.compare_with(Eq, part, value)
            };
        }
        // The part that ranks first goes to the left, with those of its sign.
        let first = sum.parts.iter().min_by_key(|part| self.rank(part.0));
        if first.is_some_and(|part| sum.is_negative(part.1)) {
            sum.scale(width.mask());
        }
        let (right, left) = sum.parts.iter().partition::<Vec<_>, _>(|part| sum.is_negative(part.1));
        let mut right = Sum { width, parts: right.into(), constant: sum.constant };
        right.scale(width.mask());
        let (left, right) =
            (self.sum(Sum { width, parts: left.into(), constant: 0 }), self.sum(right));
        match self.narrowed(left, right, false).or_else(|| self.narrowed(left, right, true)) {
            Some((left, right)) => self.compare(Eq, left, right),
            None => self.intern(Node::Compare(Eq, left, right), Width::W1),
        }
    }

    /// `a == value`, where `a` is no sum.
    fn equal_to(&mut self, a: Term, value: u128) -> Term {
        let width = self.width(a);
        let constant = self.constant(width, value);
        if [false, true].iter().any(|&signed| {
            self.significant_bits(constant, signed) > self.significant_bits(a, signed)
        }) {
            return Term::FALSE;
        }
        match *self.node(a) {
            Node::ZeroExtend(inner) | Node::SignExtend(inner) => {
                self.compare_with(Eq, inner, value)
            }
            Node::Binary(BinaryOp::Xor, x, y) if let Some(mask) = self.as_constant(y) => {
                self.compare_with(Eq, x, value ^ mask)
            }
            Node::Binary(BinaryOp::Xor, x, y) if value == 0 => self.compare(Eq, x, y),
            Node::Binary(BinaryOp::And, _, y)
                if self.as_constant(y).is_some_and(|mask| value & !mask != 0) =>
            {
                Term::FALSE
            }
            Node::Binary(BinaryOp::Or, _, y)
                if self.as_constant(y).is_some_and(|set| set & !value != 0) =>
            {
                Term::FALSE
            }
            Node::Binary(BinaryOp::SRem, x, y)
                if let Some(modulus) =
                    self.as_constant(y).filter(|modulus| modulus.is_power_of_two())
                    && value == 0 =>
            {
                let low_bits = self.binary_with(BinaryOp::And, x, modulus - 1);
                self.compare_with(Eq, low_bits, 0)
            }
            Node::Concat(high, low) => {
                let high = self.compare_with(Eq, high, value >> self.width(low).bits());
                let low = self.compare_with(Eq, low, value);
                self.and(high, low)
            }
            Node::Ite(condition, x, y)
                if self.glance(x).choices > 0 || self.glance(y).choices > 0 =>
            {
                let (x, y) = (self.compare(Eq, x, constant), self.compare(Eq, y, constant));
                self.ite(condition, x, y)
            }
            _ if self.glance(a).choices > 0 => self.compare(Eq, a, constant),
            _ => self.intern(Node::Compare(Eq, a, constant), Width::W1),
        }
    }

    pub(super) fn rewrite_less(&mut self, op: CompareOp, a: Term, b: Term) -> Option<Term> {
        let (width, signed) = (self.width(a), op == SLt);
        let ((a_least, a_greatest), (b_least, b_greatest)) =
            (self.extremes(a, signed), self.extremes(b, signed));
        if a == b || a_least >= b_greatest {
            return Some(Term::FALSE);
        }
        if a_greatest < b_least {
            return Some(Term::TRUE);
        }
        if signed && self.is_non_negative(a) && self.is_non_negative(b) {
            return Some(self.compare(ULt, a, b));
        }
        if let Some((a, b)) = self.narrowed(a, b, signed) {
            return Some(self.compare(op, a, b));
        }
        if width == Width::W1 {
            let (zero, one) = if signed { (b, a) } else { (a, b) };
            let is_zero = self.not(zero);
            return Some(self.and(is_zero, one));
        }
        match (self.as_constant(a), self.as_constant(b)) {
            (Some(0), _) if !signed => Some(self.compare(CompareOp::Ne, a, b)),
            (_, Some(1)) if !signed => Some(self.compare_with(Eq, a, 0)),
            _ => None,
        }
    }

    /// The least and greatest values that the glance allows; signed ones are offset so that they
    /// sort as unsigned.
    fn extremes(&self, term: Term, signed: bool) -> (u128, u128) {
        let zero = if signed { self.width(term).sign_bit() } else { 0 };
        if let Some(value) = self.as_constant(term) {
            (value ^ zero, value ^ zero)
        } else if !signed || self.is_non_negative(term) {
            (zero, zero + Width::new(self.unsigned_bits(term).max(1)).mask())
        } else {
            let half = 1 << (self.signed_bits(term) - 1);
            (zero - half, zero + (half - 1))
        }
    }
}
