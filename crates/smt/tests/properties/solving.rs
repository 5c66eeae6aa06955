//! The solver's answers are right, whichever shortcuts are on.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use allpaths_smt::{
    Answer, BinaryOp, CompareOp, Constraints, Model, Options, Solver, Split, Term, Terms, Width,
};

use crate::support::{Generator, Language, pick, seeds};
use crate::{all_models, holds, show, symbols, tiny};

fn assert_within_bounds(
    solver: &mut Solver,
    terms: &mut Terms,
    constraints: &Constraints,
    term: Term,
    model: &Model,
) {
    let (bounds, value) = (solver.bounds(terms, constraints, term), terms.evaluate(term, model));
    let inside = (bounds.unsigned.0..=bounds.unsigned.1).contains(&value)
        && (bounds.signed.0..=bounds.signed.1).contains(&terms.width(term).signed(value));
    assert!(inside, "{value} is outside {bounds:?} of {}", show(terms, term));
}

#[test]
fn every_branch_of_a_tree_of_paths_is_decided_as_trying_all_values_decides_it() {
    for seed in seeds(400) {
        let mut terms = if seed % 8 == 0 { Terms::without_rewriting() } else { Terms::default() };
        let mut generator = Generator::new(&mut terms, seed, tiny);
        let conditions: Vec<Term> = (0..8).map(|i| generator.condition(i % 3)).collect();
        let width = generator.width();
        let (probe, models, mut random) =
            (generator.scalar(width, 2), all_models(&generator.symbols), generator.random);
        let mut solver = Solver::new(Options::from_fn(|| seed % 3 == 0 || random.bool()));
        let terms = &mut terms;
        let mut paths = vec![(Constraints::default(), models)];
        for condition in conditions {
            for (mut path, models) in std::mem::take(&mut paths) {
                assert_within_bounds(
                    &mut solver,
                    terms,
                    &path,
                    probe,
                    &models[random.usize(..models.len())],
                );
                let (yes, no): (Vec<_>, Vec<_>) =
                    models.into_iter().partition(|model| holds(terms, &[condition], model));
                let split = solver.split(terms, &mut path, condition);
                let found = (!matches!(split, Split::Never), !matches!(split, Split::Always));
                assert_eq!(
                    found,
                    (!yes.is_empty(), !no.is_empty()),
                    "seed {seed}: {}",
                    show(terms, condition)
                );
                let Split::Both { mut otherwise } = split else {
                    paths.push((path, if found.0 { yes } else { no }));
                    continue;
                };
                let queries = solver.statistics().queries;
                assert!(matches!(solver.split(terms, &mut path, condition), Split::Always));
                assert!(matches!(solver.split(terms, &mut otherwise, condition), Split::Never));
                assert_eq!(solver.statistics().queries, queries);
                paths.extend([(path, yes), (otherwise, no)]);
            }
            random.shuffle(&mut paths);
            paths.truncate(6);
        }
        for (path, _) in paths {
            assert!(
                path.is_certain()
                    && path.iter().all(|condition| solver.example(terms, &path, condition) == 1),
                "seed {seed}"
            );
        }
    }
}

/// Conditions that hold in one random model, many of them barely.
fn planted(generator: &mut Generator) -> (Vec<Term>, Model) {
    let conditions: Vec<Term> = (0..6).map(|i| generator.condition(i % 3)).collect();
    let model = generator.model();
    let (terms, random) = (&mut *generator.terms, &mut generator.random);
    let mut truths = Vec::new();
    for condition in conditions {
        truths.push(if terms.evaluate(condition, &model) == 1 {
            condition
        } else {
            terms.not(condition)
        });
        let mut part = condition;
        while let Some(operand) = random.choice(terms.operands(part)) {
            part = operand;
            if terms.is_array(part) || random.bool() {
                continue;
            }
            let (width, value) = (terms.width(part), terms.evaluate(part, &model));
            let slack = pick(random, &[0, 1, 3, 1_000, width.mask() >> 12, width.mask() >> 2])
                & width.mask();
            let offset = terms.binary_with(
                BinaryOp::Sub,
                part,
                value.wrapping_sub(pick(random, &[0, slack, slack / 2])),
            );
            truths.push(terms.compare_with(CompareOp::ULe, offset, slack));
        }
    }
    random.shuffle(&mut truths);
    (truths, model)
}

fn follow_planted_path(
    seed: u64,
    mut solver: Solver,
    language: impl FnOnce(&mut fastrand::Rng) -> Language,
) {
    let terms = &mut Terms::default();
    let (truths, model) = planted(&mut Generator::new(terms, seed, language));
    let mut path = Constraints::default();
    for &truth in &truths {
        assert!(
            solver.assume(terms, &mut path, truth),
            "seed {seed}: {}\n{model:x?}",
            show(terms, truth)
        );
        for operand in terms.operands(truth) {
            assert_within_bounds(&mut solver, terms, &path, operand, &model);
        }
    }
    match solver.solve(terms, &path) {
        Answer::Sat(found) => assert!(holds(terms, &truths, &found), "seed {seed}"),
        Answer::GaveUp => assert!(!path.is_certain(), "seed {seed}"),
        Answer::Unsat => panic!("seed {seed} has a solution"),
    }
}

fn interrupted() -> Solver {
    let mut solver = Solver::default();
    solver.set_interrupt(Arc::new(AtomicBool::new(true)));
    solver
}

#[test]
fn the_cheap_layers_never_refute_what_has_a_solution() {
    seeds(2_000).for_each(|seed| follow_planted_path(seed, interrupted(), Language::any));
}

#[test]
fn nor_does_bisection() {
    for seed in seeds(100) {
        let mut solver = Solver::new(Options {
            local_search: false,
            enumeration: false,
            integers: false,
            ..Options::default()
        });
        solver.set_conflict_budget(1);
        let formats = if seed % 2 == 0 { vec![allpaths_smt::Format::Single] } else { Vec::new() };
        follow_planted_path(seed, solver, |_| Language {
            widths: vec![Width::W16],
            formats,
            symbols: 1,
            arrays: false,
            opaque: false,
        });
    }
}

#[test]
fn nor_does_sat() {
    for seed in seeds(60) {
        let mut random = fastrand::Rng::with_seed(!seed);
        let mut solver = Solver::new(Options::from_fn(|| random.u8(..3) != 0));
        solver.set_conflict_budget(100);
        follow_planted_path(seed, solver, |random| {
            let formats =
                if seed % 10 == 0 { vec![allpaths_smt::Format::Single] } else { Vec::new() };
            Language {
                widths: vec![Width::W8, Width::new(20)],
                formats,
                arrays: true,
                ..Language::any(random)
            }
        });
    }
}

#[test]
fn a_branch_that_is_too_hard_goes_both_ways_and_says_so() {
    let terms = &mut Terms::default();
    let [x, y] = symbols(terms, Width::W32).map(|factor| terms.resize(factor, Width::W64, false));
    let product = terms.binary(BinaryOp::Mul, x, y);
    let factored = terms.compare_with(CompareOp::Eq, product, 1_000_000_007 * 3_000_000_019);
    let mut impatient = Solver::default();
    impatient.set_conflict_budget(50);
    for mut solver in [impatient, interrupted()] {
        let mut path = Constraints::default();
        let Split::Both { otherwise } = solver.split(terms, &mut path, factored) else {
            panic!("nothing was proved")
        };
        assert!(!path.is_certain() && otherwise.is_certain());
        assert!(matches!(solver.split(terms, &mut path, factored), Split::Always));
        assert_eq!(solver.statistics().gave_up, 1);
        assert!(matches!(solver.solve(terms, &path), Answer::GaveUp));
    }
}

#[test]
fn paths_may_use_one_symbol_at_different_widths() {
    let (terms, mut solver) =
        (&mut Terms::default(), Solver::new(Options { local_search: false, ..Options::default() }));
    for (width, square) in
        [(Width::W32, 90_000), (Width::W8, 49), (Width::W32, 90_000), (Width::W16, 49)]
    {
        let ([x], mut path) = (symbols(terms, width), Constraints::default());
        let product = terms.binary(BinaryOp::Mul, x, x);
        let is_root = terms.compare_with(CompareOp::Eq, product, square);
        assert!(solver.assume(terms, &mut path, is_root));
        let Answer::Sat(model) = solver.solve(terms, &path) else { panic!("{square} has a root") };
        assert!(
            holds(terms, &[is_root], &model)
                && model.value(allpaths_smt::Symbol(0)) <= width.mask()
        );
    }
}

/// `ceiling > x0 > x1 > ... > xn`, and the condition `xn > 500`.
fn falling_chain(
    solver: &mut Solver,
    terms: &mut Terms,
    length: u32,
    ceiling: u128,
) -> (Constraints, Term) {
    let (mut path, mut last) = (Constraints::default(), terms.constant(Width::W32, ceiling));
    for index in 0..=length {
        let next = terms.symbol(allpaths_smt::Symbol(index), Width::W32);
        let falls = terms.compare(CompareOp::SLt, next, std::mem::replace(&mut last, next));
        assert!(solver.assume(terms, &mut path, falls));
    }
    let high = terms.constant(Width::W32, 500);
    (path, terms.compare(CompareOp::SLt, high, last))
}

#[test]
fn a_cached_refutation_names_the_bounds_that_it_read_from_afar() {
    for (length, differences) in (20..28).flat_map(|length| [(length, true), (length, false)]) {
        let terms = &mut Terms::default();
        let mut solver =
            Solver::new(Options { local_search: false, differences, ..Options::default() });
        for (ceiling, can_end_high) in [(100, false), (10_000, true)] {
            let (path, ends_high) = falling_chain(&mut solver, terms, length, ceiling);
            assert_eq!(
                solver.is_possible(terms, &path, ends_high),
                can_end_high,
                "{length} steps from {ceiling}"
            );
        }
    }
}
