//! One path condition for two paths, so that a search can go on with both at once.

use std::rc::Rc;

use super::{Constraints, Fact, Path};
use crate::{Symbol, Term, Terms, Width};

impl Constraints {
    /// The active constraints as they are kept: one for each term that is restricted.
    pub fn facts(&self, terms: &mut Terms) -> Vec<Term> {
        self.path().facts().map(|fact| fact.values.condition(terms, fact.term)).collect()
    }

    /// What both say, which allows more than either. Neither has retired constraints, and
    /// [`Constraints::iter`] lists nothing of the result.
    pub fn hull(&self, terms: &mut Terms, other: &Constraints) -> Constraints {
        Constraints::of(hull(terms, &self.path(), &other.path()))
    }

    /// Exactly the solutions of either, and a guard that holds in those of `self` and fails in
    /// those of `other`. `selector` becomes the guard where no fact tells the two apart.
    pub fn join(
        &self,
        terms: &mut Terms,
        other: &Constraints,
        selector: Symbol,
    ) -> (Constraints, Term) {
        let (first, second) = (self.path(), other.path());
        let mut joined = hull(terms, &first, &second);
        let differs = |fact: &&Fact| {
            second.values(terms, fact.term).is_some_and(|set| set.is_disjoint(&fact.values))
        };
        let parting = first.facts().filter(differs).min_by_key(|fact| terms.depth(fact.term));
        let guard = match parting {
            Some(fact) => fact.values.condition(terms, fact.term),
            None => {
                joined.model.set_value(selector, u128::from(!first.uncertain));
                terms.symbol(selector, Width::W1)
            }
        };
        let mut implications = Vec::new();
        for (side, is_other_side) in [(&first, terms.not(guard)), (&second, guard)] {
            for fact in
                side.facts().filter(|fact| parting.is_none_or(|parting| parting.term != fact.term))
            {
                if !joined.states(terms, fact) {
                    let condition = fact.values.condition(terms, fact.term);
                    implications.push(terms.or(is_other_side, condition));
                }
            }
        }
        for implication in implications {
            // Only two paths that are both impossible can contradict. Leaving a fact out then loses
            // nothing.
            if let Some(facts) = Fact::of(terms, implication) {
                let _ = joined.add_all(terms, &facts);
            }
        }
        (Constraints::of(joined), guard)
    }
}

fn hull(terms: &mut Terms, first: &Path, second: &Path) -> Path {
    let mut hull = Path::with_model((if first.uncertain { second } else { first }).model.clone());
    hull.uncertain = first.uncertain && second.uncertain;
    for fact in first.facts() {
        let Some(other) = second.fact(terms, fact.term) else { continue };
        let is_shared = Rc::ptr_eq(&fact.values, &other.values);
        let values =
            if is_shared { fact.values.clone() } else { Rc::new(fact.values.union(&other.values)) };
        if !values.is_full(terms.width(fact.term)) {
            let is_possible = hull.add(terms, &Fact { term: fact.term, values });
            debug_assert!(is_possible, "each term is added once");
        }
    }
    hull
}
