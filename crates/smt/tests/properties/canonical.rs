//! Equal canonical forms mean equal states, and states that differ only in names and history have
//! equal forms.

use std::collections::{BTreeSet, HashMap};

use allpaths_smt::BinaryOp::{Add, Mul};
use allpaths_smt::CompareOp::{Ne, SLe, SLt};
use allpaths_smt::{Canonical, Constraints, Solver, Symbol, Term, Terms, Width};

use crate::support::{Generator, Language, seeds};
use crate::{all_models, holds};

fn form(terms: &mut Terms, state: &[Term], conditions: &[Term]) -> Vec<u64> {
    let (mut solver, mut path, mut canonical, mut words) =
        (Solver::default(), Constraints::default(), Canonical::default(), Vec::new());
    if conditions.iter().all(|&condition| solver.assume(terms, &mut path, condition)) {
        state.iter().for_each(|&term| canonical.term(terms, term, &mut words));
        let live = canonical.symbols().to_vec();
        path.retire(terms, &live);
        canonical.constraints(terms, &path, &mut words);
    }
    words
}

#[test]
fn equal_forms_stand_for_equal_sets_of_values() {
    let (mut meanings, mut matches) = (HashMap::new(), 0);
    for seed in seeds(4_000) {
        let mut terms = Terms::default();
        let language = Language {
            widths: vec![Width::new(2)],
            formats: Vec::new(),
            symbols: 3,
            arrays: false,
            opaque: false,
        };
        let mut generator = Generator::new(&mut terms, seed, |_| language);
        let state = [1, 0].map(|depth| generator.scalar(Width::new(2), depth));
        let conditions: Vec<Term> = (0..seed % 3).map(|_| generator.condition(0)).collect();
        let models = all_models(&generator.symbols);
        let solutions = models.iter().filter(|model| holds(&terms, &conditions, model));
        let meaning: BTreeSet<_> =
            solutions.map(|model| state.map(|term| terms.evaluate(term, model))).collect();
        if let Some(earlier) =
            meanings.insert(form(&mut terms, &state, &conditions), meaning.clone())
        {
            assert_eq!(earlier, meaning, "seed {seed}");
            matches += 1;
        }
    }
    assert!(matches > 1_000);
}

#[test]
fn names_and_the_order_of_constraints_do_not_matter() {
    let terms = &mut Terms::default();
    let [first, second] = [[0, 1, 2], [9, 7, 5]].map(|ids| {
        let [x, y, dead] = ids.map(|id| terms.symbol(Symbol(id), Width::W32));
        let state = [x, terms.binary(Add, x, y), terms.binary(Mul, y, x)];
        let mut conditions =
            vec![terms.compare(SLt, x, y), terms.compare(Ne, y, x), terms.compare_with(SLt, y, 10)];
        if ids[0] != 0 {
            conditions = vec![
                terms.compare_with(SLt, y, 50),
                terms.compare(Ne, dead, x),
                conditions[1],
                conditions[0],
            ];
            conditions.push(terms.compare_with(SLe, y, 9));
        }
        form(terms, &state, &conditions)
    });
    assert_eq!(first, second);
}
