//! Refutes `a != b` where `a - b` is a combination of polynomials that the path makes zero.
//!
//! That `x == n * n` and `y == 2 * n + 1` give `x + y == (n + 1) * (n + 1)` is one substitution,
//! and beyond SAT at 32 bits. All of it holds modulo the width, so wrap-around needs no care,
//! except where a sum is widened.

use rustc_hash::FxHashMap;

use super::independence::Slice;
use super::ranges::Ranges;
use super::{Outcome, integers};
use crate::constraints::Fact;
use crate::rewrite::Sum;
use crate::{BinaryOp, CompareOp, Model, Node, Term, Terms, Width};

const MOST_GOALS: usize = 3;
const MOST_LEMMAS: u64 = 12;
const LEMMA_WORK: u64 = 100_000;

pub(super) struct Algebra<'a> {
    pub terms: &'a mut Terms,
    pub slice: &'a Slice,
    pub ranges: Option<&'a Ranges>,
    pub model: &'a Model,
    pub lemmas: u64,
    pub work: &'a mut u64,
}

impl Algebra<'_> {
    pub fn refutes(&mut self) -> bool {
        let differences = |this: &mut Self, is_zero| {
            this.slice
                .facts
                .iter()
                .filter_map(|fact| difference(this.terms, fact, is_zero))
                .collect::<Vec<_>>()
        };
        let (mut goals, mut zeros) = (differences(self, false), differences(self, true));
        let is_nonlinear = |term: &Term| self.terms.glance(*term).has_product;
        if !zeros.iter().any(is_nonlinear) {
            goals.retain(is_nonlinear);
        }
        goals.truncate(MOST_GOALS);
        if goals.is_empty() {
            return false;
        }
        zeros.extend(
            self.slice.facts.iter().filter_map(|fact| self.tight(fact)).collect::<Vec<_>>(),
        );
        for index in 0..zeros.len() {
            if let Some(solution) = solve(self.terms, zeros[index]) {
                let mut map = FxHashMap::from_iter([solution]);
                goals
                    .iter_mut()
                    .chain(&mut zeros)
                    .for_each(|term| *term = self.terms.substitute(*term, &mut map));
            }
        }
        let mut map = self.widenings(goals.iter().chain(&zeros).copied());
        goals
            .iter_mut()
            .chain(&mut zeros)
            .for_each(|term| *term = self.terms.substitute(*term, &mut map));
        goals.into_iter().any(|goal| self.terms.is_combination(goal, &zeros, self.work))
    }

    /// What is zero because the two sides of a comparison can only be that close, as `i` and `n`
    /// are after a loop.
    fn tight(&mut self, fact: &Fact) -> Option<Term> {
        let Node::Compare(CompareOp::SLt | CompareOp::ULt, a, b) = *self.terms.node(fact.term)
        else {
            return None;
        };
        let gap = u128::from(fact.values.contains(1));
        let distance = self.terms.binary(BinaryOp::Sub, b, a);
        let gap = self.terms.constant(self.terms.width(a), gap);
        let rest = self.terms.binary(BinaryOp::Sub, distance, gap);
        let zero = self.terms.constant(self.terms.width(a), 0);
        self.is_always(rest, zero).then_some(rest)
    }

    /// Each widened sum or product that cannot have wrapped around, as one of widened operands.
    fn widenings(&mut self, roots: impl Iterator<Item = Term>) -> FxHashMap<Term, Term> {
        let mut extensions = Vec::new();
        self.terms.visit(roots, |term| {
            if let node @ (Node::SignExtend(inner) | Node::ZeroExtend(inner)) =
                *self.terms.node(term)
            {
                extensions.push((term, inner, matches!(node, Node::SignExtend(_))));
            }
            true
        });
        let widen = |(term, inner, signed)| {
            let wide = widened(self.terms, inner, self.terms.width(term), signed, 8);
            (wide != term && self.is_always(term, wide)).then_some((term, wide))
        };
        extensions.into_iter().filter_map(widen).collect()
    }

    fn is_always(&mut self, a: Term, b: Term) -> bool {
        if self.terms.evaluate(a, self.model) != self.terms.evaluate(b, self.model)
            || self.lemmas == MOST_LEMMAS
        {
            return false;
        }
        self.lemmas += 1;
        let differ = self.terms.compare(CompareOp::Ne, a, b);
        let Some(negated) = Fact::of(self.terms, differ) else { return true };
        let slice =
            Slice::new(self.terms, self.slice.facts.iter().cloned().chain(negated).collect());
        let mut left = LEMMA_WORK;
        let outcome = integers::decide(self.terms, &slice, self.ranges, self.model, &mut left);
        *self.work += LEMMA_WORK - left;
        matches!(outcome, Some(Outcome::Unsat(_)))
    }
}

/// The term that the fact says is zero, or says is not.
fn difference(terms: &mut Terms, fact: &Fact, is_zero: bool) -> Option<Term> {
    let width = terms.width(fact.term);
    let (a, b) = match *terms.node(fact.term) {
        Node::Compare(CompareOp::Eq, a, b) if fact.values.contains(1) == is_zero => (a, b),
        _ if width == Width::W1 => return None,
        _ => {
            let value = if is_zero {
                fact.values.as_single()
            } else {
                fact.values.complement(width).as_single()
            }?;
            (fact.term, terms.constant(width, value))
        }
    };
    Some(terms.binary(BinaryOp::Sub, a, b))
}

/// A symbol, and what it must be for the term to be zero.
fn solve(terms: &mut Terms, zero: Term) -> Option<(Term, Term)> {
    let mut sum = Sum::of(terms, zero);
    let parts = sum.parts.clone();
    let index = parts.iter().rposition(|&(part, factor)| {
        let Some(symbol) =
            terms.as_symbol(part).filter(|_| factor == 1 || factor == sum.width.mask())
        else {
            return false;
        };
        parts.iter().all(|other| other.0 == part || !terms.symbols(other.0).contains(&symbol))
    })?;
    let (symbol, factor) = sum.parts.remove(index);
    sum.scale(sum.width.negate(factor));
    Some((symbol, terms.sum(sum)))
}

/// A constant keeps its sign either way, since `x - 1` is stored as `x + -1`.
fn widened(terms: &mut Terms, term: Term, width: Width, signed: bool, depth: u32) -> Term {
    match *terms.node(term) {
        Node::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), a, b) if depth > 0 => {
            let [a, b] = [a, b].map(|operand| widened(terms, operand, width, signed, depth - 1));
            terms.binary(op, a, b)
        }
        node => terms.resize(term, width, signed || matches!(node, Node::Constant(_))),
    }
}
