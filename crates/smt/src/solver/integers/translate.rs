//! Terms as linear expressions, and conditions as formulas.
//!
//! A term's *residue* is an expression that equals it modulo 2^width, and so follows sums without
//! any cases. Its *value*, signed or unsigned, is the residue less some whole turns. Bounds mostly
//! leave only one number of turns. What is not linear becomes a variable with the term's range,
//! which allows more solutions and never fewer.

use rustc_hash::FxHashMap;

use super::linear::{Attempt, Formula, Linear, Span, at_least, at_most};
use super::problem::{Problem, solve};
use crate::constraints::Fact;
use crate::solver::ranges::Ranges;
use crate::values::Values;
use crate::{BinaryOp, CompareOp, Model, Node, Term, Terms, Width};

/// Translation recurses this far into a term, and this far into the connectives of a condition.
const MAX_DEPTH: u32 = 160;
const MAX_NESTING: u32 = 24;
/// More turns or intervals than this are not told apart.
const MAX_CASES: usize = 5;
const TERM_WORK: usize = 30;

pub(super) struct Translation<'a> {
    terms: &'a Terms,
    ranges: Option<&'a Ranges>,
    model: &'a Model,
    pub problem: Problem,
    pub residues: FxHashMap<Term, Linear>,
    values: FxHashMap<(Term, bool), Linear>,
    /// By dividend, divisor and signedness.
    quotients: FxHashMap<(Term, i128, bool), Linear>,
    depth: u32,
}

/// The members as integers, in ascending order.
fn spans(values: &Values, width: Width, signed: bool) -> Vec<Span> {
    let offset = if signed { width.sign_bit() } else { 0 };
    let integer = |key: u128| key as i128 - offset as i128;
    values
        .shifted(width, offset)
        .intervals()
        .map(|(low, high)| (integer(low), integer(high)))
        .collect()
}

fn limits(width: Width, signed: bool) -> Span {
    let least = if signed { width.signed(width.sign_bit()) } else { 0 };
    (least, least + width.mask() as i128)
}

impl<'a> Translation<'a> {
    pub fn new(
        terms: &'a Terms,
        ranges: Option<&'a Ranges>,
        model: &'a Model,
        budget: u64,
    ) -> Self {
        let (residues, values, quotients) = Default::default();
        Translation {
            terms,
            ranges,
            model,
            problem: Problem::new(budget),
            residues,
            values,
            quotients,
            depth: 0,
        }
    }

    fn is_narrow(&self, term: Term) -> bool {
        self.terms.width(term) <= Width::W64
    }

    pub fn require(&mut self, Fact { term, values }: &Fact) -> Attempt<()> {
        let width = self.terms.width(*term);
        let formula = if width == Width::W1 {
            self.condition(*term, values.contains(1), MAX_NESTING)?
        } else if self.is_narrow(*term) {
            let [unsigned, signed] = [false, true].map(|signed| spans(values, width, signed));
            let is_signed = (signed.len(), self.values.contains_key(&(*term, false)))
                <= (unsigned.len(), false);
            let (value, spans) =
                (self.value(*term, is_signed)?, if is_signed { signed } else { unsigned });
            self.problem.require_within(&value, (spans[0].0, spans[spans.len() - 1].1))?;
            if (2..=MAX_CASES).contains(&spans.len()) {
                self.within_any(&value, spans)?
            } else {
                return Ok(());
            }
        } else {
            return Ok(());
        };
        self.problem.require(formula)
    }

    /// Two reads of one array, or calls of one function, are equal unless their operands differ.
    pub fn require_congruence(&mut self, a: Term, b: Term) -> Attempt<()> {
        let mut cases = vec![self.equal(a, b, true)?];
        for (x, y) in
            self.terms.operands(a).into_iter().zip(self.terms.operands(b)).filter(|(x, y)| x != y)
        {
            cases.push(if self.is_narrow(x) {
                self.equal(x, y, false)?
            } else {
                Formula::constant(true)
            });
        }
        self.problem.require(Formula::Any(cases))
    }

    fn equal(&mut self, a: Term, b: Term, holds: bool) -> Attempt<Formula> {
        let signed = !self.values.contains_key(&(a, false));
        let mut difference = self.residue(a, signed)?.minus(&self.residue(b, signed)?)?;
        let (low, high) = self.problem.span(&difference)?;
        if low.unsigned_abs().max(high.unsigned_abs()) > self.terms.width(a).mask() {
            difference = self.value(a, signed)?.minus(&self.value(b, signed)?)?;
        }
        self.within_if(holds, &difference, (0, 0))
    }

    fn within_any(
        &mut self,
        linear: &Linear,
        spans: impl IntoIterator<Item = Span>,
    ) -> Attempt<Formula> {
        spans
            .into_iter()
            .map(|span| self.problem.within(linear, span))
            .collect::<Attempt<_>>()
            .map(Formula::Any)
    }

    fn within_if(&mut self, holds: bool, linear: &Linear, (low, high): Span) -> Attempt<Formula> {
        if holds {
            self.problem.within(linear, (low, high))
        } else {
            self.within_any(linear, [at_most(low - 1), at_least(high + 1)])
        }
    }

    /// A formula that follows from the truth value being `holds`.
    fn condition(&mut self, term: Term, holds: bool, nesting: u32) -> Attempt<Formula> {
        self.problem.simplex.spend(TERM_WORK)?;
        let inner = nesting.saturating_sub(1);
        match *self.terms.node(term) {
            Node::Not(a) if nesting > 0 => return self.condition(a, !holds, inner),
            Node::Binary(op @ (BinaryOp::And | BinaryOp::Or), a, b) if nesting > 0 => {
                let parts =
                    vec![self.condition(a, holds, inner)?, self.condition(b, holds, inner)?];
                return Ok(if holds == (op == BinaryOp::And) {
                    Formula::All(parts)
                } else {
                    Formula::Any(parts)
                });
            }
            Node::Binary(BinaryOp::Xor, a, b) if nesting > 0 => {
                return self.cases(a, inner, |this, case| this.condition(b, holds != case, inner));
            }
            Node::Ite(test, a, b) if nesting > 0 => {
                return self.cases(test, inner, |this, case| {
                    this.condition(if case { a } else { b }, holds, inner)
                });
            }
            Node::Compare(CompareOp::Eq, a, b) if self.is_narrow(a) => {
                return self.equal(a, b, holds);
            }
            Node::Compare(op, a, b) if self.is_narrow(a) => {
                let difference = self
                    .value(a, op == CompareOp::SLt)?
                    .minus(&self.value(b, op == CompareOp::SLt)?)?;
                return self
                    .problem
                    .within(&difference, if holds { at_most(-1) } else { at_least(0) });
            }
            Node::Overflows(op, a, b) if self.is_narrow(a) => {
                let (x, y) = (self.value(a, op.is_signed())?, self.value(b, op.is_signed())?);
                if let Some(exact) = self.arithmetic(op.wrapping(), &x, &y)? {
                    return self.within_if(
                        !holds,
                        &exact,
                        limits(self.terms.width(a), op.is_signed()),
                    );
                }
            }
            _ => {}
        }
        let truth = self.value(term, false)?;
        self.problem.within(&truth, (holds.into(), holds.into()))
    }

    /// What `then` says for the test's outcome.
    fn cases(
        &mut self,
        test: Term,
        nesting: u32,
        then: impl Fn(&mut Self, bool) -> Attempt<Formula>,
    ) -> Attempt<Formula> {
        let mut case = |outcome| {
            Ok(Formula::All(vec![self.condition(test, outcome, nesting)?, then(self, outcome)?]))
        };
        Ok(Formula::Any(vec![case(true)?, case(false)?]))
    }

    fn range(&self, term: Term, signed: bool) -> Span {
        let width = self.terms.width(term);
        match self.ranges.and_then(|ranges| ranges.values(term)) {
            Some(values) if signed => values.signed_bounds(width),
            Some(values) => (values.bounds().0 as i128, values.bounds().1 as i128),
            None => limits(width, signed),
        }
    }

    /// A new variable for the term's value.
    fn unknown(&mut self, term: Term, signed: bool) -> Linear {
        let bits = self.terms.evaluate(term, self.model);
        let start = if signed { self.terms.width(term).signed(bits) } else { bits as i128 };
        let unknown = self.problem.variable(self.range(term, signed), start);
        self.values.insert((term, signed), unknown.clone());
        unknown
    }

    fn value(&mut self, term: Term, signed: bool) -> Attempt<Linear> {
        let residue = self.residue(term, signed)?;
        if let Some(known) = self.values.get(&(term, signed)) {
            return Ok(known.clone());
        }
        let (turn, range) = (1 << self.terms.width(term).bits(), self.range(term, signed));
        let (low, high) = self.problem.span(&residue)?;
        let turns = solve((low - range.1, high - range.0), turn, 0);
        if turns.0 >= turns.1 {
            let value = residue.plus(-turn, &Linear::constant(turns.0))?;
            if low - turn * turns.0 < range.0 || high - turn * turns.0 > range.1 {
                self.problem.require_within(&value, range)?;
            }
            self.values.insert((term, signed), value.clone());
            return Ok(value);
        }
        let value = self.unknown(term, signed);
        let excess = residue.minus(&value)?;
        let formula = if turns.1 - turns.0 < MAX_CASES as i128 {
            self.within_any(&excess, (turns.0..=turns.1).map(|turns| (turns * turn, turns * turn)))?
        } else {
            let count = self.problem.variable(turns, self.problem.start(&excess)?.div_euclid(turn));
            self.problem.within(&excess.plus(-turn, &count)?, (0, 0))?
        };
        self.problem.require(formula)?;
        Ok(value)
    }

    /// Either signedness gives a residue; the one that will be needed spares a case split.
    fn residue(&mut self, term: Term, signed: bool) -> Attempt<Linear> {
        if let Some(known) = self.residues.get(&term) {
            return Ok(known.clone());
        }
        self.problem.simplex.spend(TERM_WORK)?;
        let width = self.terms.width(term);
        let single = self.terms.as_constant(term).or_else(|| {
            self.ranges?.values(term)?.as_single().filter(|_| self.terms.depth(term) == 0)
        });
        let residue = if let Some(value) = single {
            Some(Linear::constant(width.signed(value)))
        } else if self.depth < MAX_DEPTH
            && self.terms.operands(term).iter().all(|&operand| self.is_narrow(operand))
        {
            self.depth += 1;
            let residue = self.operator(term, signed)?;
            self.depth -= 1;
            residue
        } else {
            None
        };
        let residue = residue.unwrap_or_else(|| self.unknown(term, signed));
        self.residues.insert(term, residue.clone());
        Ok(residue)
    }

    fn operator(&mut self, term: Term, signed: bool) -> Attempt<Option<Linear>> {
        Ok(Some(match *self.terms.node(term) {
            Node::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), a, b) => {
                let (a, b) = (self.residue(a, signed)?, self.residue(b, signed)?);
                let Ok(Some(exact)) = self.arithmetic(op, &a, &b) else { return Ok(None) };
                if op == BinaryOp::Mul && a.as_constant().or(b.as_constant()).is_none() {
                    // Of a product that wraps around at will, nothing linear can be said.
                    let (low, high) = self.problem.span(&exact)?;
                    return Ok(((high - low) >> self.terms.width(term).bits() < 2).then_some(exact));
                }
                exact
            }
            Node::Binary(
                op @ (BinaryOp::UDiv | BinaryOp::URem | BinaryOp::SDiv | BinaryOp::SRem),
                a,
                b,
            ) => {
                return self.division(term, op, a, b);
            }
            Node::Not(a) => Linear::constant(-1).minus(&self.residue(a, signed)?)?,
            Node::ZeroExtend(a) => self.value(a, false)?,
            Node::SignExtend(a) => self.value(a, true)?,
            Node::Concat(high, low) => self
                .value(low, false)?
                .plus(1 << self.terms.width(low).bits(), &self.residue(high, signed)?)?,
            Node::Extract(a, 0) => self.residue(a, signed)?,
            Node::Extract(a, low) => {
                let whole = self.residue(a, signed)?;
                self.quotient(&whole, 1 << low, false)?
            }
            Node::Ite(test, a, b) => self.choice(term, test, [a, b], signed)?,
            _ => return Ok(None),
        }))
    }

    fn choice(
        &mut self,
        term: Term,
        test: Term,
        arms: [Term; 2],
        mut signed: bool,
    ) -> Attempt<Linear> {
        if let Some(outcome) = self.ranges.and_then(|ranges| ranges.values(test)?.as_single()) {
            return self.residue(arms[usize::from(outcome == 0)], signed);
        }
        // A minimum is below both arms and a maximum above, which saves trying the cases.
        let side = match *self.terms.node(test) {
            Node::Compare(op, a, b)
                if op != CompareOp::Eq && (arms == [a, b] || arms == [b, a]) =>
            {
                signed = op == CompareOp::SLt;
                Some(if arms == [a, b] { at_most(0) } else { at_least(0) })
            }
            _ => None,
        };
        let values = [self.value(arms[0], signed)?, self.value(arms[1], signed)?];
        let result = self.unknown(term, signed);
        let gaps = [result.minus(&values[0])?, result.minus(&values[1])?];
        if let Some(side) = side {
            gaps.iter().try_for_each(|gap| self.problem.require_within(gap, side))?;
        }
        let nesting = MAX_NESTING.min(MAX_DEPTH - self.depth) / 4;
        let formula = self.cases(test, nesting, |this, case| {
            this.problem.within(&gaps[usize::from(!case)], (0, 0))
        })?;
        self.problem.require(formula)?;
        Ok(result)
    }

    fn division(&mut self, term: Term, op: BinaryOp, a: Term, b: Term) -> Attempt<Option<Linear>> {
        let (signed, is_remainder) = (
            matches!(op, BinaryOp::SDiv | BinaryOp::SRem),
            matches!(op, BinaryOp::URem | BinaryOp::SRem),
        );
        let (dividend, divisor) = (self.value(a, signed)?, self.value(b, signed)?);
        let Some(constant) = divisor.as_constant().filter(|&constant| constant != 0) else {
            // Of a quotient or remainder of positive numbers, at least the bounds are linear.
            if self.range(a, signed).0 < 0 || self.range(b, signed).0 <= 0 {
                return Ok(None);
            }
            let result = self.unknown(term, signed);
            self.problem.require_within(&result, at_least(0))?;
            self.problem.require_within(&result.minus(&dividend)?, at_most(0))?;
            if is_remainder {
                self.problem.require_within(&result.minus(&divisor)?, at_most(-1))?;
            }
            return Ok(Some(result));
        };
        let key = (a, constant.abs(), signed);
        if !self.quotients.contains_key(&key) {
            let quotient = self.quotient(&dividend, constant.abs(), true)?;
            self.quotients.insert(key, quotient);
        }
        let quotient = &self.quotients[&key];
        if is_remainder {
            dividend.plus(-constant.abs(), quotient)
        } else {
            quotient.times(constant.signum())
        }
        .map(Some)
    }

    /// Division by a positive number, rounded down or towards zero.
    fn quotient(
        &mut self,
        dividend: &Linear,
        divisor: i128,
        towards_zero: bool,
    ) -> Attempt<Linear> {
        let divide =
            |value: i128| if towards_zero { value / divisor } else { value.div_euclid(divisor) };
        let (low, high) = self.problem.span(dividend)?;
        let quotient = self
            .problem
            .variable((divide(low), divide(high.max(low))), divide(self.problem.start(dividend)?));
        let remainder = dividend.plus(-divisor, &quotient)?;
        let is_signed = towards_zero && low < 0;
        self.problem
            .require_within(&remainder, (if is_signed { 1 - divisor } else { 0 }, divisor - 1))?;
        if is_signed {
            let mut case = |side| {
                Ok(Formula::All(vec![
                    self.problem.within(dividend, side)?,
                    self.problem.within(&remainder, side)?,
                ]))
            };
            let same_sign = Formula::Any(vec![case(at_least(0))?, case(at_most(0))?]);
            self.problem.require(same_sign)?;
        }
        Ok(quotient)
    }

    /// `None` for a product that is too large or too involved.
    fn arithmetic(&mut self, op: BinaryOp, a: &Linear, b: &Linear) -> Attempt<Option<Linear>> {
        match op {
            BinaryOp::Add => a.plus(1, b).map(Some),
            BinaryOp::Sub => a.minus(b).map(Some),
            _ => self.problem.multiply(a, b),
        }
    }
}
