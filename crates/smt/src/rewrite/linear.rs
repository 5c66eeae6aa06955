//! Sums in normal form: each part once, with its coefficient, in a fixed order, and the constant
//! last.
//!
//! Products are not multiplied out, since that makes circuits larger and ranges looser.
//! `polynomial` does so where it decides an equation.

use smallvec::SmallVec;

use crate::glance::MAX_SUMMANDS;
use crate::{BinaryOp, Node, Term, Terms, Width};

/// `constant + coefficient * part + ...`, modulo the width. No coefficient is zero.
pub(crate) struct Sum {
    pub width: Width,
    pub parts: SmallVec<[(Term, u128); 4]>,
    pub constant: u128,
}

impl Sum {
    pub fn zero(width: Width) -> Sum {
        Sum { width, parts: SmallVec::new(), constant: 0 }
    }

    pub fn of(terms: &Terms, term: Term) -> Sum {
        let mut sum = Sum::zero(terms.width(term));
        sum.add(terms, term, 1);
        sum
    }

    pub fn difference(terms: &Terms, a: Term, b: Term) -> Sum {
        let mut sum = Sum::of(terms, a);
        sum.add(terms, b, sum.width.mask());
        sum
    }

    /// Adds `factor * term`.
    pub fn add(&mut self, terms: &Terms, term: Term, factor: u128) {
        let mut pending: SmallVec<[(Term, u128); 4]> = smallvec::smallvec![(term, factor)];
        // Sums of long sums could otherwise be opened without end.
        let mut budget = 4 * MAX_SUMMANDS;
        while let Some((term, factor)) = pending.pop() {
            budget = budget.saturating_sub(1);
            let factor = factor & self.width.mask();
            let is_unit = factor == 1 || factor == self.width.mask();
            let summands = terms.glance(term).summands;
            let opens = budget > 0 && (summands == 1 || is_unit && summands <= MAX_SUMMANDS);
            match *terms.node(term) {
                Node::Constant(value) => {
                    self.constant = self.constant.wrapping_add(value.wrapping_mul(factor))
                }
                Node::Binary(BinaryOp::Add, a, b) if opens || terms.as_constant(b).is_some() => {
                    pending.extend([(a, factor), (b, factor)]);
                }
                Node::Binary(BinaryOp::Sub, a, b) if opens => {
                    pending.extend([(a, factor), (b, factor.wrapping_neg())])
                }
                Node::Binary(BinaryOp::Mul, a, b) if let Some(scale) = terms.as_constant(b) => {
                    pending.push((a, factor.wrapping_mul(scale)));
                }
                Node::Not(a) if opens => {
                    self.constant = self.constant.wrapping_sub(factor);
                    pending.push((a, factor.wrapping_neg()));
                }
                _ => match self.parts.iter_mut().find(|part| part.0 == term) {
                    Some(part) => part.1 = part.1.wrapping_add(factor) & self.width.mask(),
                    None => self.parts.push((term, factor)),
                },
            }
        }
        self.constant &= self.width.mask();
        self.parts.retain(|part| part.1 != 0);
    }

    pub fn scale(&mut self, factor: u128) {
        for value in self.parts.iter_mut().map(|part| &mut part.1).chain([&mut self.constant]) {
            *value = value.wrapping_mul(factor) & self.width.mask();
        }
        self.parts.retain(|part| part.1 != 0);
    }

    pub fn is_negative(&self, coefficient: u128) -> bool {
        coefficient > self.width.sign_bit()
    }
}

impl Terms {
    pub(super) fn rewrite_sum(&mut self, a: Term, b: Term, factor: u128) -> Term {
        let mut sum = Sum::of(self, a);
        sum.add(self, b, factor);
        self.sum(sum)
    }

    pub(crate) fn sum(&mut self, mut sum: Sum) -> Term {
        let width = sum.width;
        let mut parts = std::mem::take(&mut sum.parts);
        parts.sort_unstable_by_key(|&(part, coefficient)| {
            (sum.is_negative(coefficient), self.rank(part))
        });
        let mut total = None;
        for (part, coefficient) in parts {
            let subtract = sum.is_negative(coefficient);
            let magnitude = if subtract { width.negate(coefficient) } else { coefficient };
            let part =
                if magnitude == 1 { part } else { self.plain(BinaryOp::Mul, part, magnitude) };
            total = Some(match (total, subtract) {
                (None, false) => part,
                (Some(total), false) => {
                    self.intern(Node::Binary(BinaryOp::Add, total, part), width)
                }
                (_, true) => {
                    let total = total.unwrap_or_else(|| self.constant(width, 0));
                    self.intern(Node::Binary(BinaryOp::Sub, total, part), width)
                }
            });
        }
        match total {
            None => self.constant(width, sum.constant),
            Some(total) if sum.constant == 0 => total,
            Some(total) => self.plain(BinaryOp::Add, total, sum.constant),
        }
    }

    /// `a op constant`, not rewritten.
    fn plain(&mut self, op: BinaryOp, a: Term, constant: u128) -> Term {
        let width = self.width(a);
        let constant = self.constant(width, constant);
        self.intern(Node::Binary(op, a, constant), width)
    }

    /// The sum divided by a power of two, up to its top bits, if each coefficient is a multiple: an
    /// offset as an index.
    pub(super) fn exactly_shifted(&mut self, term: Term, distance: u32) -> Option<Term> {
        let mut sum =
            (distance > 0 && self.trailing_zeros(term) >= distance).then(|| Sum::of(self, term))?;
        let width = sum.width;
        for value in sum.parts.iter_mut().map(|part| &mut part.1).chain([&mut sum.constant]) {
            *value = (value.trailing_zeros() >= distance)
                .then(|| (width.signed(*value) >> distance) as u128 & width.mask())?;
        }
        Some(self.sum(sum))
    }

    pub(super) fn rewrite_product(&mut self, a: Term, b: Term) -> Option<Term> {
        if let Some(factor) = self.as_constant(b) {
            let mut sum = Sum::zero(self.width(a));
            sum.add(self, a, factor);
            return Some(self.sum(sum));
        }
        let (a, b, factor) = [(a, b), (b, a)].into_iter().find_map(|(scaled, other)| {
            self.split_constant(BinaryOp::Mul, scaled)
                .map(|(unscaled, factor)| (unscaled, other, factor))
        })?;
        let product = self.binary(BinaryOp::Mul, a, b);
        Some(self.binary_with(BinaryOp::Mul, product, factor))
    }
}
