//! What was found about a condition on one path often holds on the next.
//!
//! A refutation is kept as the facts that it used, and serves every path that states them at least
//! as tightly. A solution is only a suggestion, and is checked. Both name symbols by their terms,
//! which include the width.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::independence::Slice;
use crate::constraints::{Fact, Path};
use crate::{Model, Term, Terms};

const REFUTATIONS_PER_CONDITION: usize = 16;
const SOLUTIONS_PER_CONDITION: usize = 4;
/// Larger entries seldom fit another path.
const MAX_ENTRY: usize = 256;

#[derive(Default)]
pub(super) struct Cache {
    refutations: FxHashMap<Term, VecDeque<Box<[Fact]>>>,
    solutions: FxHashMap<Term, VecDeque<FxHashMap<Term, u128>>>,
}

fn remember<T>(entries: &mut VecDeque<T>, entry: T, capacity: usize) {
    entries.truncate(capacity - 1);
    entries.push_front(entry);
}

impl Cache {
    pub fn refutation(&self, terms: &Terms, path: &Path, condition: Term) -> Option<&[Fact]> {
        let mut cores = self.refutations.get(&condition)?.iter();
        cores.find(|core| core.iter().all(|fact| path.states(terms, fact))).map(|core| &**core)
    }

    pub fn record_refutation(&mut self, condition: Term, core: &[Fact]) {
        if core.len() <= MAX_ENTRY {
            remember(
                self.refutations.entry(condition).or_default(),
                core.into(),
                REFUTATIONS_PER_CONDITION,
            );
        }
    }

    pub fn solution(
        &self,
        terms: &Terms,
        slice: &Slice,
        model: &Model,
        condition: Term,
    ) -> Option<Model> {
        let symbols = slice.symbols.as_ref()?;
        self.solutions.get(&condition)?.iter().find_map(|values| {
            let mut model = model.clone();
            for term in symbols {
                if let Some(&value) = values.get(term) {
                    model.set_value(terms.as_symbol(*term)?, value);
                }
            }
            slice.holds(terms, &model).then_some(model)
        })
    }

    pub fn record_solution(
        &mut self,
        terms: &Terms,
        slice: &Slice,
        model: &Model,
        condition: Term,
    ) {
        if let Some(symbols) = slice.symbols.as_ref().filter(|symbols| symbols.len() <= MAX_ENTRY) {
            let values = symbols.iter().map(|&term| (term, terms.evaluate(term, model))).collect();
            remember(self.solutions.entry(condition).or_default(), values, SOLUTIONS_PER_CONDITION);
        }
    }
}
