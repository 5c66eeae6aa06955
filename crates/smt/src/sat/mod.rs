//! The last resort: facts as circuits in one incremental CaDiCaL, each switched on by an
//! assumption.
//!
//! Circuits and learnt clauses serve every later query, on any path. But each solution must also
//! assign the circuits that are of no use any more, so the instance is dropped once that has cost
//! more than starting again would.

mod blast;
mod gates;
mod ieee;
mod refine;
mod words;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub(crate) use blast::estimated_size;
use blast::{Abandoned, Instance};
use refine::Lemma;

use crate::constraints::Fact;
use crate::solver::{Options, Outcome};
use crate::{Model, Terms};

/// Work, in the solver's units, to start CaDiCaL, to call it, and to make and to assign a variable.
const START_WORK: u64 = 10_000;
const CALL_WORK: u64 = 500;
const BUILD_WORK: u64 = 120;
const ASSIGN_WORK: u64 = 12;
/// What a round of refinement counts against the conflict limit, so that rounds without conflicts
/// end too.
const ROUND_CONFLICTS: u64 = 10;
const POINT_CONFLICTS: u64 = 200;

#[derive(Default)]
pub(crate) struct Sat {
    instance: Option<Instance>,
    /// The work spent on assigning circuits that their queries did not use.
    wasted: u64,
    pub interrupt: Arc<AtomicBool>,
    pub work: u64,
    pub calls: u64,
    pub conflicts: u64,
}

impl Sat {
    pub fn set_interrupt(&mut self, interrupt: Arc<AtomicBool>) {
        (self.interrupt, self.instance) = (interrupt, None);
    }

    /// Changes `model`, for the unknowns of the facts only, so that it satisfies them.
    pub fn solve(
        &mut self,
        terms: &mut Terms,
        facts: &[Fact],
        model: &Model,
        options: &Options,
        effort: u32,
    ) -> Outcome {
        let mut instance = self.reusable(terms, facts, options).unwrap_or_else(|| {
            self.work += START_WORK;
            self.wasted = 0;
            Instance::new(self.interrupt.clone(), options.abstraction)
        });
        let before = instance.gates.size();
        let outcome = self.search(&mut instance, terms, facts, model, effort.into());
        self.work += (instance.gates.size() - before) * BUILD_WORK;
        self.instance = outcome.is_ok().then_some(instance);
        outcome.unwrap_or(Outcome::GaveUp)
    }

    fn reusable(&mut self, terms: &Terms, facts: &[Fact], options: &Options) -> Option<Instance> {
        let instance = self.instance.take().filter(|_| options.incremental)?;
        let cone = instance.cone(terms, facts.iter().map(|fact| fact.term));
        let useful: u64 = cone.iter().map(|term| instance.circuits[term].size).sum();
        self.wasted += (instance.gates.size() - useful) * ASSIGN_WORK;
        (self.wasted < 2 * (START_WORK + useful * BUILD_WORK)).then_some(instance)
    }

    fn search(
        &mut self,
        instance: &mut Instance,
        terms: &mut Terms,
        facts: &[Fact],
        model: &Model,
        mut budget: u64,
    ) -> Result<Outcome, Abandoned> {
        let mut assumptions = Vec::new();
        for fact in facts {
            let bits = instance.blast(terms, fact.term)?;
            assumptions.push(instance.gates.member(&bits, &fact.values));
        }
        loop {
            let (answer, conflicts) = instance.gates.solve(&assumptions, budget);
            let size = instance.gates.size();
            self.calls += 1;
            self.conflicts += conflicts;
            self.work += CALL_WORK + size * ASSIGN_WORK + conflicts * (1_000 + 50 * size.isqrt());
            match answer {
                None => return Ok(Outcome::GaveUp),
                Some(false) => {
                    let needed = facts
                        .iter()
                        .zip(&assumptions)
                        .filter(|(_, bit)| instance.gates.was_needed(**bit));
                    return Ok(Outcome::Unsat(needed.map(|(fact, _)| fact.clone()).collect()));
                }
                Some(true) => {}
            }
            let mut candidate = model.clone();
            let lemmas = instance.read(
                terms,
                &instance.cone(terms, facts.iter().map(|fact| fact.term)),
                &mut candidate,
            );
            if facts.iter().all(|fact| fact.holds(terms, &candidate)) {
                return Ok(Outcome::Sat(candidate));
            }
            debug_assert!(!lemmas.is_empty(), "the circuits disagree with evaluation");
            let only_points = lemmas.iter().all(|lemma| matches!(lemma, Lemma::Point(..)));
            let spent = conflicts + if only_points { POINT_CONFLICTS } else { ROUND_CONFLICTS };
            if spent >= budget {
                return Ok(Outcome::GaveUp);
            }
            budget -= spent;
            lemmas.into_iter().try_for_each(|lemma| instance.learn(terms, lemma))?;
        }
    }
}
