//! Repairs the path's model instead of finding a new one.
//!
//! A move takes a fact that fails and walks down its term, at each operator asking which values of
//! one operand would give the wanted result with the others as they are. At the bottom it changes
//! one unknown, and checks only the facts which mention that. Multiplication and floats, so hard
//! for SAT, cost little more here than addition.

use fastrand::Rng;

use super::EVALUATION_WORK;
use super::guess;
use super::ranges::Ranges;
use crate::constraints::{Fact, Link, Path};
use crate::evaluate::Source;
use crate::model::Unknown;
use crate::values::{Values, preimage};
use crate::{Format, Model, Node, Term, Terms};

/// The work of passing one operator, and one that is inverted by bisection.
const STEP_WORK: u64 = 25;
const BISECTION_WORK: u64 = 200;

pub(super) struct LocalSearch<'a> {
    terms: &'a Terms,
    path: &'a Path,
    ranges: Option<&'a Ranges>,
    random: Rng,
    model: Model,
    pub work: u64,
}

impl<'a> LocalSearch<'a> {
    pub fn new(terms: &'a Terms, path: &'a Path, ranges: Option<&'a Ranges>, seed: u64) -> Self {
        LocalSearch {
            terms,
            path,
            ranges,
            random: Rng::with_seed(seed),
            model: path.model.clone(),
            work: 0,
        }
    }

    /// A model of the facts about the goal's terms, and of all those that the path's model
    /// satisfied.
    pub fn run(&mut self, goal: &[Term], moves: u32, budget: u64) -> Option<Model> {
        let (terms, path, evaluated) = (self.terms, self.path, self.terms.evaluated());
        let mut failing = self.failing(goal.iter().filter_map(|&term| path.fact(terms, term)));
        for attempt in 0..moves {
            if failing.is_empty()
                || self.work + (terms.evaluated() - evaluated) * EVALUATION_WORK > budget
            {
                break;
            }
            let fact = failing[self.random.usize(..failing.len())];
            let Some((unknown, value)) = self.propose(fact, attempt == 0) else { continue };
            let (link, domain) = match unknown {
                Unknown::Scalar(symbol) => (Link::Symbol(symbol), path.domain(symbol)),
                Unknown::Element(symbol, _) => (Link::Symbol(symbol), None),
                Unknown::Result(_) => (Link::Opaque, None),
            };
            let before = self.model.clone();
            self.model.set(unknown, value);
            let after = self.failing(failing.iter().copied().chain(domain).chain(path.uses(link)));
            // Now and then a step back leads out of a dead end.
            if after.len() <= failing.len() || self.random.u8(..8) == 0 {
                failing = after;
            } else {
                self.model = before;
            }
        }
        failing.is_empty().then(|| self.model.clone())
    }

    fn failing(&mut self, facts: impl Iterator<Item = &'a Fact>) -> Vec<&'a Fact> {
        let checked = facts.inspect(|_| self.work += EVALUATION_WORK);
        let mut failing: Vec<&Fact> =
            checked.filter(|fact| !fact.holds(self.terms, &self.model)).collect();
        failing.sort_unstable_by_key(|fact| fact.term);
        failing.dedup_by_key(|fact| fact.term);
        failing
    }

    fn value(&self, term: Term) -> u128 {
        self.terms.evaluate(term, &self.model)
    }

    /// A change of one unknown that is likely to make the fact hold. A `modest` one has a small
    /// value.
    fn propose(&mut self, fact: &Fact, modest: bool) -> Option<(Unknown, u128)> {
        let terms = self.terms;
        let (mut term, mut format) = (fact.term, None);
        let mut wanted = self.allowed(term, Values::clone(&fact.values))?;
        loop {
            self.work += STEP_WORK;
            let has_variable_operand =
                terms.operands(term).iter().any(|&operand| self.is_variable(operand));
            let source = terms.source(term, |operand| self.value(operand));
            let source = source.filter(|source| match source {
                Source::Stored(element) if !self.is_variable(*element) => false,
                _ => modest || !has_variable_operand || self.random.u8(..4) != 0,
            });
            (term, wanted) = match source {
                Some(Source::Model(unknown)) => {
                    let (width, current) = (terms.width(term), self.value(term));
                    let value = match format {
                        None if modest => wanted.nearest(width, 0),
                        _ => guess::member(&mut self.random, &wanted, width, format, current),
                    };
                    return Some((unknown, value));
                }
                Some(Source::Stored(element)) => (element, self.allowed(element, wanted)?),
                None => {
                    format = terms.node(term).operand_format();
                    self.descend(term, &wanted, format)?
                }
            };
        }
    }

    fn is_variable(&self, term: Term) -> bool {
        self.terms.as_constant(term).is_none() && !self.terms.is_array(term)
    }

    /// Those of the values that the term may have, if there are any.
    fn allowed(&self, term: Term, values: Values) -> Option<Values> {
        let known = self
            .ranges
            .and_then(|ranges| ranges.values(term))
            .or_else(|| self.path.values(self.terms, term));
        Some(known.map(|known| known.intersection(&values)).unwrap_or(values))
            .filter(|values| !values.is_empty())
    }

    /// An operand to change, and to which values.
    fn descend(
        &mut self,
        term: Term,
        wanted: &Values,
        format: Option<Format>,
    ) -> Option<(Term, Values)> {
        let terms = self.terms;
        if let Node::Ite(condition, then, otherwise) = *terms.node(term) {
            let holds = self.value(condition);
            let (taken, other) = if holds == 1 { (then, otherwise) } else { (otherwise, then) };
            let switch = self
                .allowed(condition, Values::single(holds ^ 1))
                .map(|values| (condition, values));
            let stay = self
                .allowed(taken, wanted.clone())
                .filter(|_| self.is_variable(taken))
                .map(|values| (taken, values));
            let switches =
                self.random.u8(..4) < if wanted.contains(self.value(other)) { 3 } else { 1 };
            return if switches { switch.or(stay) } else { stay.or(switch) };
        }
        let mut operands = terms.operands(term);
        operands.retain(|operand| self.is_variable(*operand));
        // The newest symbol is in the fewest other facts.
        if self.random.bool() {
            operands.sort_by_key(|&operand| std::cmp::Reverse(terms.glance(operand).newest));
        } else {
            self.random.shuffle(&mut operands);
        }
        let solved = operands.iter().find_map(|&operand| {
            let values = self.solve_for(term, operand, wanted, format)?;
            Some((operand, self.allowed(operand, values)?))
        });
        solved.or_else(|| {
            // No operand can do it alone, so one moves in the hope that another then can.
            let operand = *operands.first()?;
            let (width, current) = (terms.width(operand), self.value(operand));
            let operand = match terms.node(term) {
                Node::Binary(..) if width.bits() == 1 => {
                    *operands.iter().find(|&&a| !wanted.contains(self.value(a)))?
                }
                _ => operand,
            };
            let others =
                self.allowed(operand, Values::single(self.value(operand)).complement(width))?;
            Some((
                operand,
                Values::single(guess::member(&mut self.random, &others, width, format, current)),
            ))
        })
    }

    /// Some or all of the values of `operand` that bring `term` among the wanted ones.
    fn solve_for(
        &mut self,
        term: Term,
        operand: Term,
        wanted: &Values,
        format: Option<Format>,
    ) -> Option<Values> {
        let (terms, model) = (self.terms, &self.model);
        let value = |term| terms.evaluate(term, model);
        if format.is_some() && terms.width(term).bits() > 1 {
            self.work += BISECTION_WORK;
        }
        preimage(terms, term, operand, value, wanted).or_else(|| {
            self.work += STEP_WORK;
            let (node, width) = (*terms.node(term), terms.width(term));
            let result = guess::member(&mut self.random, wanted, width, None, value(term));
            let mut guesses =
                guess::operands(&mut self.random, terms, term, operand, format, result, value);
            guesses.retain(|&mut guess| {
                let result =
                    terms.apply(
                        node,
                        width,
                        |other| if other == operand { guess } else { value(other) },
                    );
                result.is_some_and(|result| wanted.contains(result))
            });
            Some(guesses.into_iter().map(|guess| (guess, guess)).collect())
        })
    }
}
