//! Rewriting keeps values, and reaches the normal forms that the engine counts on.

use allpaths_smt::BinaryOp::{Add, And, Mul, Or, Shl, Sub};
use allpaths_smt::CompareOp::{Eq, Ne, SLe, SLt};
use allpaths_smt::{FloatCompareOp, Format, Model, Symbol, Term, Terms, Width};
use rustc_hash::FxHashMap;

use crate::support::{Generator, Language, seeds};
use crate::{show, symbols};

#[test]
fn a_rewritten_term_has_the_value_of_the_plain_one() {
    for seed in seeds(3_000) {
        let (mut rewriting, mut plain) = (Terms::default(), Terms::without_rewriting());
        let mut generators =
            [&mut rewriting, &mut plain].map(|terms| Generator::new(terms, seed, Language::any));
        let [actual, expected] = generators.each_mut().map(|generator| -> Vec<Term> {
            let width = generator.width();
            (0..12)
                .map(|i| {
                    if i % 2 == 0 {
                        generator.condition(i / 3)
                    } else {
                        generator.scalar(width, 1 + i / 3)
                    }
                })
                .collect()
        });
        for _ in 0..12 {
            let model = generators[0].model();
            let [rewriting, plain] = generators.each_ref().map(|generator| &*generator.terms);
            for (&actual, &expected) in actual.iter().zip(&expected) {
                let value = plain.evaluate(expected, &model);
                let message = || {
                    format!(
                        "seed {seed}: {}\nbecame {}\n{model:?}",
                        show(plain, expected),
                        show(rewriting, actual)
                    )
                };
                assert_eq!(rewriting.evaluate(actual, &model), value, "{}", message());
                assert!(
                    value.trailing_zeros() >= rewriting.trailing_zeros(actual),
                    "{}",
                    message()
                );
            }
        }
    }
}

#[test]
fn substituting_values_folds_a_term_to_its_value() {
    for seed in seeds(300) {
        let mut terms = Terms::default();
        let mut generator = Generator::new(&mut terms, seed, |random| Language {
            arrays: false,
            opaque: false,
            ..Language::any(random)
        });
        let (condition, model, symbols) =
            (generator.condition(3), generator.model(), generator.symbols);
        let pin = |(symbol, width)| {
            (terms.symbol(symbol, width), terms.constant(width, model.value(symbol)))
        };
        let mut map: FxHashMap<Term, Term> = symbols.into_iter().map(pin).collect();
        assert_eq!(
            terms.substitute(condition, &mut map),
            Term::from_bool(terms.evaluate(condition, &model) == 1)
        );
    }
}

#[test]
fn bytes_join_to_the_word_they_were_cut_from() {
    let terms = &mut Terms::default();
    let ([x, y], byte) = (symbols(terms, Width::W32), terms.symbol(Symbol(9), Width::W8));
    let less = terms.compare(SLt, x, y);
    let small = terms.resize(byte, Width::W32, false);
    let words = [
        x,
        terms.binary(Add, x, y),
        terms.binary_with(Mul, x, 4),
        terms.binary_with(Mul, x, 256),
        terms.binary_with(Mul, x, 1 << 24),
        terms.binary_with(Add, small, 1),
        terms.resize(x, Width::W64, true),
        terms.resize(x, Width::W64, false),
        terms.resize(byte, Width::W32, true),
        terms.resize(less, Width::W32, false),
        terms.resize(less, Width::W32, true),
    ];
    for word in words {
        let bytes: Vec<Term> =
            (0..terms.width(word).bytes()).map(|i| terms.extract(word, 8 * i, Width::W8)).collect();
        let upwards = bytes.iter().copied().reduce(|low, high| terms.concat(high, low)).unwrap();
        let downwards =
            bytes.iter().copied().rev().reduce(|high, low| terms.concat(high, low)).unwrap();
        for joined in [upwards, downwards] {
            assert_eq!(joined, word, "{} became {}", show(terms, word), show(terms, joined));
        }
    }
}

#[test]
fn shifts_and_masks_join_to_the_word_too() {
    let terms = &mut Terms::default();
    let [x] = symbols(terms, Width::W32);
    let parts = [0, 8, 16, 24].map(|shift| {
        let shifted = terms.binary_with(allpaths_smt::BinaryOp::AShr, x, shift);
        let byte = terms.binary_with(And, shifted, 0xff);
        terms.binary_with(Shl, byte, shift)
    });
    assert_eq!(parts.into_iter().reduce(|a, b| terms.binary(Or, a, b)), Some(x));
}

#[test]
fn sums_cancel_and_polynomials_are_equal() {
    let terms = &mut Terms::default();
    let [x, y] = symbols(terms, Width::W64);
    let (sum, difference) = (terms.binary(Add, x, y), terms.binary(Sub, x, y));
    assert_eq!(terms.binary(Sub, sum, y), x);
    assert_eq!(terms.binary(Add, sum, difference), terms.binary_with(Shl, x, 1));
    let (product, x_squared, y_squared) =
        (terms.binary(Mul, sum, difference), terms.binary(Mul, x, x), terms.binary(Mul, y, y));
    let squares = terms.binary(Sub, x_squared, y_squared);
    assert_eq!(terms.compare(Eq, product, squares), Term::TRUE);
}

#[test]
fn a_three_way_comparison_gives_back_its_conditions() {
    let terms = &mut Terms::default();
    let [x, y] = symbols(terms, Width::W64);
    let [minus_one, zero, one] = [u128::MAX, 0, 1].map(|value| terms.constant(Width::W32, value));
    let three_way = |terms: &mut Terms, less, equal| {
        let rest = terms.ite(equal, zero, one);
        terms.ite(less, minus_one, rest)
    };
    let (less, equal) = (terms.compare(SLt, x, y), terms.compare(Eq, x, y));
    let order = three_way(terms, less, equal);
    for op in [SLt, SLe, Eq, Ne] {
        assert_eq!(terms.compare(op, order, zero), terms.compare(op, x, y), "{op:?}");
        assert_eq!(terms.compare(op, zero, order), terms.compare(op, y, x), "{op:?}");
    }
    let [less, at_most, equal] = [FloatCompareOp::Lt, FloatCompareOp::Le, FloatCompareOp::Eq]
        .map(|op| terms.float_compare(op, Format::Double, x, y));
    let order = three_way(terms, less, equal);
    assert_eq!([SLt, SLe, Eq].map(|op| terms.compare(op, order, zero)), [less, at_most, equal]);
}

#[test]
fn a_very_deep_term_needs_no_stack() {
    let terms = &mut Terms::default();
    let [x, y] = symbols(terms, Width::W32);
    let deep = (0..50_000).fold(x, |hash, _| {
        let scaled = terms.binary_with(Mul, hash, 31);
        terms.binary(allpaths_smt::BinaryOp::Xor, scaled, y)
    });
    let mut model = Model::default();
    model.set_value(Symbol(1), 7);
    let expected = (0..50_000).fold(0u32, |hash, _| hash.wrapping_mul(31) ^ 7);
    assert_eq!(terms.evaluate(deep, &model), expected.into());
    assert_eq!(*terms.symbols(deep), [Symbol(0), Symbol(1)]);
    let mut values = FxHashMap::from_iter([
        (x, terms.constant(Width::W32, 0)),
        (y, terms.constant(Width::W32, 7)),
    ]);
    assert_eq!(terms.substitute(deep, &mut values), terms.constant(Width::W32, expected.into()));
    let test = terms.compare_with(Eq, deep, 5);
    assert!(terms.depth(test) > 100_000);
}
