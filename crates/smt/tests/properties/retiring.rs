//! Retiring changes nothing for the live symbols, loses nothing for a counterexample, and keeps
//! loops small.

use std::collections::BTreeSet;

use allpaths_smt::{Answer, CompareOp, Constraints, Solver, Split, Symbol, Term, Terms, Width};

use crate::support::{COMPARE, Generator, Language, pick, seeds};
use crate::{all_models, holds, show, tiny};

#[test]
fn the_live_symbols_keep_exactly_their_values() {
    for seed in seeds(2_000) {
        let mut terms = Terms::default();
        let mut generator = Generator::new(&mut terms, seed, tiny);
        let mut conditions: Vec<Term> =
            (0..1 + seed % 4).map(|_| generator.condition(u32::from(seed % 3 == 0))).collect();
        let (symbols, mut random) = (generator.symbols, generator.random);
        let live: Vec<Symbol> =
            symbols.iter().map(|symbol| symbol.0).filter(|_| random.u8(..3) != 0).collect();
        let (terms, mut solver, mut path) = (&mut terms, Solver::default(), Constraints::default());
        conditions.retain(|&condition| solver.assume(terms, &mut path, condition));

        path.retire(terms, &live);
        let (active, models): (Vec<Term>, _) = (path.iter().collect(), all_models(&symbols));
        let projection = |conditions: &[Term]| -> BTreeSet<Vec<u128>> {
            let solutions = models.iter().filter(|model| holds(terms, conditions, model));
            solutions
                .map(|model| live.iter().map(|&symbol| model.value(symbol)).collect())
                .collect()
        };
        let shown = |conditions: &[Term]| {
            conditions.iter().map(|&term| show(terms, term)).collect::<Vec<_>>()
        };
        assert!(
            projection(&active) == projection(&conditions),
            "seed {seed}: {:#?} became {:#?}",
            shown(&conditions),
            shown(&active)
        );
        assert!(
            active.iter().all(|&condition| solver.example(terms, &path, condition) == 1),
            "seed {seed}"
        );
    }
}

#[test]
fn a_solution_satisfies_what_was_retired_too() {
    for seed in seeds(800) {
        let mut terms = Terms::default();
        let language = |random: &mut _| Language {
            widths: vec![Width::W8],
            formats: Vec::new(),
            symbols: 6,
            ..Language::any(random)
        };
        let mut generator = Generator::new(&mut terms, seed, language);
        let conditions: Vec<Term> =
            (0..10).map(|i| generator.condition(u32::from(i % 4 == 0) * 2)).collect();
        let (terms, mut solver, mut path) = (&mut terms, Solver::default(), Constraints::default());
        let mut assumed = Vec::new();
        for (position, &condition) in conditions.iter().enumerate() {
            assumed.extend(solver.assume(terms, &mut path, condition).then_some(condition));
            let live: Vec<Symbol> = conditions[position + 1..]
                .iter()
                .flat_map(|&later| terms.symbols(later).to_vec())
                .collect();
            path.retire(terms, &live);
        }
        match solver.solve(terms, &path) {
            Answer::Sat(model) => assert!(holds(terms, &assumed, &model), "seed {seed}"),
            Answer::Unsat => panic!("seed {seed}: a certain path was refuted"),
            // What was retired about an opaque function no longer restricts its later calls.
            Answer::GaveUp => {
                assert!(
                    assumed.iter().any(|&condition| show(terms, condition).contains("Opaque")),
                    "seed {seed}"
                )
            }
        }
    }
}

#[test]
fn a_loop_that_compares_a_key_with_fresh_inputs_keeps_few_constraints() {
    let (terms, mut solver, mut path) =
        (&mut Terms::default(), Solver::default(), Constraints::default());
    let (key, random) = (terms.symbol(Symbol(0), Width::W32), &mut fastrand::Rng::with_seed(0));
    let mut taken = Vec::new();
    for round in 1..=5_000 {
        let input = terms.symbol(Symbol(round), pick(random, &[Width::W8, Width::W32]));
        let input = terms.resize(input, Width::W32, true);
        let condition = terms.compare(pick::<CompareOp>(random, &COMPARE), input, key);
        if let Split::Both { .. } = solver.split(terms, &mut path, condition) {
            taken.push(condition);
        }
        path.retire(terms, &[Symbol(0)]);
        assert!(
            path.iter().count() <= 1,
            "{:#?}",
            path.iter().map(|term| show(terms, term)).collect::<Vec<_>>()
        );
    }
    let Answer::Sat(model) = solver.solve(terms, &path) else { panic!("the path was taken") };
    assert!(taken.len() > 4_000 && holds(terms, &taken, &model));
}
