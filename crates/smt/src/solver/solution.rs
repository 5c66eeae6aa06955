//! A model of a whole path, for a counterexample.
//!
//! The active facts are solved first, and then what was retired, newest first. Retiring was exact,
//! so each batch has a solution with the symbols that outlived it fixed, and the time is linear in
//! the length of the path.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Answer, Outcome, Solver};
use crate::constraints::{Fact, Path, Retired};
use crate::values::Values;
use crate::{Constraints, Model, Node, Symbol, Term, Terms, Width};

/// The magnitudes under which a value is tried, in turn.
const SMALL: [i128; 3] = [4, 100, 100_000];
/// What making values small may take: conflicts for each try, and work for all.
const SHRINKING_EFFORT: u32 = 100;
const SHRINKING_WORK: u64 = 500_000;

impl Solver {
    /// Values that satisfy every constraint, the retired ones too. They are small where that is
    /// cheap to arrange.
    pub fn solve(&mut self, terms: &mut Terms, constraints: &Constraints) -> Answer {
        match self.metered(terms, |solver, terms| solver.solve_path(terms, &constraints.path())) {
            Outcome::Sat(model) => Answer::Sat(model),
            Outcome::Unsat(_) => Answer::Unsat,
            Outcome::GaveUp => Answer::GaveUp,
        }
    }

    fn solve_path(&mut self, terms: &mut Terms, path: &Path) -> Outcome {
        let deadline = self.work() + SHRINKING_WORK;
        let mut model = match self.satisfy(terms, path.clone(), deadline) {
            Outcome::Sat(model) => model,
            failure => return failure,
        };
        let mut facts: Vec<Fact> = path.facts().cloned().collect();
        let (active, mut fixed) = (facts.len(), FxHashSet::default());
        facts.iter().for_each(|fact| fixed.extend(terms.symbols(fact.term).iter()));
        for retired in path.retired.iter() {
            match retired {
                Retired::Value(symbol, [low, high]) => {
                    model.set_value(*symbol, u128::from(*high) << 64 | u128::from(*low));
                    fixed.insert(*symbol);
                }
                Retired::Facts(batch, hint) => {
                    self.solve_batch(terms, batch, hint, &mut model, &mut fixed, deadline);
                    facts.extend_from_slice(batch);
                }
            }
        }
        if facts.iter().all(|fact| fact.holds(terms, &model)) {
            return Outcome::Sat(model);
        }
        // Batches can disagree about an opaque function, and those of an uncertain path need not
        // have a solution.
        let mut whole = Path::with_model(model);
        let forgot_a_call = facts[active..].iter().any(|fact| terms.glance(fact.term).has_opaque);
        match if whole.add_all(terms, &facts) {
            self.satisfy(terms, whole, deadline)
        } else {
            Outcome::Unsat(facts)
        } {
            // The path has stood in for others that lack what it retired, and they are not refuted.
            Outcome::Unsat(_) if forgot_a_call => Outcome::GaveUp,
            outcome => outcome,
        }
    }

    /// Extends the model to the batch's symbols that are not fixed, if it can, and fixes them.
    fn solve_batch(
        &mut self,
        terms: &mut Terms,
        batch: &[Fact],
        hint: &Model,
        model: &mut Model,
        fixed: &mut FxHashSet<Symbol>,
        deadline: u64,
    ) -> Option<()> {
        let (mut known, mut free) = (Vec::new(), Vec::new());
        terms.visit(batch.iter().map(|fact| fact.term), |term| {
            match terms.as_symbol(term) {
                Some(symbol) if fixed.insert(symbol) => free.push(symbol),
                Some(_) => known.push(term),
                None => {}
            }
            true
        });
        let mut values: FxHashMap<Term, Term> =
            known.into_iter().map(|term| (term, pin(terms, term, model))).collect();
        let mut path = Path::with_model(hint.clone());
        for fact in batch {
            let term = terms.substitute(fact.term, &mut values);
            let facts = Fact::of_membership(terms, term, Values::clone(&fact.values))?;
            path.add_all(terms, &facts).then_some(())?;
        }
        let Outcome::Sat(solution) = self.satisfy(terms, path, deadline) else { return None };
        free.into_iter().for_each(|symbol| model.copy(&solution, symbol));
        if batch.iter().any(|fact| terms.glance(fact.term).has_opaque) {
            model.copy_results(&solution);
        }
        Some(())
    }

    /// A model of the path's active facts, whether or not its own is one.
    fn satisfy(&mut self, terms: &mut Terms, mut path: Path, deadline: u64) -> Outcome {
        let facts: Vec<Fact> = path.facts().cloned().collect();
        // No layer breaks a fact that held, so one pass is enough.
        for fact in &facts {
            match self.decide(terms, &path, std::slice::from_ref(fact), None) {
                Outcome::Sat(model) => path.model = model,
                failure => return failure,
            }
        }
        if self.work() < deadline {
            let effort = std::mem::replace(&mut self.conflict_budget, SHRINKING_EFFORT);
            // A try that fails is no query of the caller's that was given up.
            let gave_up = self.statistics.gave_up;
            self.shrink(terms, &mut path, &facts, deadline);
            (self.conflict_budget, self.statistics.gave_up) = (effort, gave_up);
        }
        Outcome::Sat(path.model)
    }

    /// Bounds one symbol after the other, as tightly as works.
    fn shrink(&mut self, terms: &mut Terms, path: &mut Path, facts: &[Fact], deadline: u64) {
        let (mut symbols, mut floats) = (Vec::new(), FxHashSet::default());
        terms.visit(facts.iter().map(|fact| fact.term), |term| {
            match terms.node(term) {
                Node::Symbol(_) if terms.width(term) > Width::W1 => symbols.push(term),
                node if node.operand_format().is_some() => floats.extend(terms.operands(term)),
                _ => {}
            }
            true
        });
        symbols.retain(|term| !floats.contains(term));
        symbols.sort_unstable_by_key(|&term| terms.as_symbol(term));
        for term in symbols {
            for limit in SMALL {
                let values = Values::between_signed(terms.width(term), -limit, limit);
                if self.work() >= deadline || values.is_full(terms.width(term)) {
                    break;
                }
                let (bound, mut bounded) = (Fact { term, values: Rc::new(values) }, path.clone());
                self.work += super::QUESTION_WORK;
                if bounded.add(terms, &bound)
                    && let Outcome::Sat(model) = self.decide(terms, &bounded, &[bound], None)
                {
                    *path = bounded;
                    path.model = model;
                    break;
                }
            }
        }
    }
}

/// The symbol's value in the model, as a term.
fn pin(terms: &mut Terms, symbol: Term, model: &Model) -> Term {
    let width = terms.width(symbol);
    let Node::ArraySymbol(array) = *terms.node(symbol) else {
        return terms.constant(width, terms.evaluate(symbol, model));
    };
    let zero = terms.constant(width, 0);
    let zeros = terms.constant_array(zero);
    model.array(array).into_iter().fold(zeros, |array, (index, value)| {
        let (index, value) =
            (terms.constant(Width::W64, index.into()), terms.constant(width, value));
        terms.store(array, index, value)
    })
}
