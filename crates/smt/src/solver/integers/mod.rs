//! Decides the linear part of a query over the integers.
//!
//! That `lo + (hi - lo) / 2` lies between its ends takes SAT seconds, bit by bit, and the simplex
//! method a few steps. The translation only ever loosens the facts, so a refutation stands; a
//! solution is checked by evaluation.

mod branch;
mod linear;
mod problem;
mod products;
mod simplex;
mod translate;

use rustc_hash::FxHashMap;

use super::Outcome;
use super::independence::Slice;
use super::ranges::Ranges;
use crate::constraints::Fact;
use crate::evaluate::Source;
use crate::{Model, Node, Term, Terms};
use linear::Attempt;
use translate::Translation;

/// How often the problem is solved again, with the reads and calls that collided told to agree.
const CONGRUENCE_ROUNDS: u32 = 6;

/// `budget` is lowered by the work done.
pub(super) fn decide(
    terms: &Terms,
    slice: &Slice,
    ranges: Option<&Ranges>,
    model: &Model,
    budget: &mut u64,
) -> Option<Outcome> {
    // That a sum does not overflow should be known before its value is needed.
    let mut facts: Vec<&Fact> = slice.facts.iter().collect();
    facts.sort_unstable_by_key(|fact| {
        (terms.depth(fact.term), !matches!(terms.node(fact.term), Node::Overflows(..)), fact.term)
    });
    let mut congruent = Vec::new();
    for _ in 0..CONGRUENCE_ROUNDS {
        let mut translation = Translation::new(terms, ranges, model, *budget);
        let is_satisfiable = solve(&mut translation, &facts, &congruent);
        *budget = translation.problem.simplex.budget;
        if !is_satisfiable.ok()? {
            return Some(Outcome::Unsat(slice.facts.clone()));
        }
        let (candidate, mut collisions) = read(terms, &translation, model.clone());
        if slice.holds(terms, &candidate) {
            return Some(Outcome::Sat(candidate));
        }
        collisions.retain(|pair| !congruent.contains(pair));
        if collisions.is_empty() {
            break;
        }
        congruent.append(&mut collisions);
    }
    None
}

fn solve(
    translation: &mut Translation,
    facts: &[&Fact],
    congruent: &[(Term, Term)],
) -> Attempt<bool> {
    facts.iter().try_for_each(|fact| translation.require(fact))?;
    congruent.iter().try_for_each(|&(a, b)| translation.require_congruence(a, b))?;
    translation.problem.is_satisfiable()
}

/// The model with the solution's values, and the pairs of terms that gave one unknown two of them.
fn read(terms: &Terms, translation: &Translation, mut model: Model) -> (Model, Vec<(Term, Term)>) {
    // Indices come before the elements that they select. A read of a written array is left to SAT.
    let mut residues: Vec<_> = translation.residues.iter().collect();
    residues.retain(|&(&term, _)| match *terms.node(term) {
        Node::Select(array, _) => terms.as_symbol(array).is_some(),
        node => matches!(node, Node::Symbol(_) | Node::Opaque(_)),
    });
    residues.sort_unstable_by_key(|&(&term, _)| (terms.depth(term), term));
    let (mut assigned, mut collisions) = (FxHashMap::default(), Vec::new());
    for (&term, residue) in residues {
        if let Some(Source::Model(unknown)) =
            terms.source(term, |operand| terms.evaluate(operand, &model))
        {
            let solved = |entry: &(_, _)| translation.problem.simplex.value(entry.0).0;
            let value = residue.coefficients.first().map_or(residue.constant, solved) as u128
                & terms.width(term).mask();
            let (first, first_value) = *assigned.entry(unknown.clone()).or_insert((term, value));
            if first_value == value {
                model.set(unknown, value);
            } else {
                collisions.push((first, term));
            }
        }
    }
    (model, collisions)
}
