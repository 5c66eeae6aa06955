//! The questions that programs ask all the time are answered without SAT.

use allpaths_smt::BinaryOp::{Add, And, Mul, SDiv, SRem, Sub};
use allpaths_smt::CompareOp::{Eq, Ne, SLe, SLt};
use allpaths_smt::{
    Answer, Constraints, FloatBinaryOp, FloatCompareOp, Format, OverflowOp, Solver, Symbol, Term,
    Terms, Width,
};

use crate::symbols;

/// Whether the goal is possible after the assumptions.
fn without_sat(terms: &mut Terms, assumptions: &[Term], goal: Term) -> bool {
    let (mut solver, mut path) = (Solver::default(), Constraints::default());
    assert!(assumptions.iter().all(|&assumption| solver.assume(terms, &mut path, assumption)));
    let is_possible = solver.is_possible(terms, &path, goal);
    assert_eq!(solver.statistics().sat_calls, 0);
    is_possible
}

#[test]
fn an_index_below_a_length_can_be_stepped() {
    let terms = &mut Terms::default();
    let [i, n] = symbols(terms, Width::W32);
    let (below, one) = (terms.compare(SLt, i, n), terms.constant(Width::W32, 1));
    let (overflow, next) = (terms.overflows(OverflowOp::SAdd, i, one), terms.binary(Add, i, one));
    let beyond = terms.compare(SLt, n, next);
    assert!(!without_sat(terms, &[below], overflow));
    assert!(!without_sat(terms, &[below], beyond));
    assert!(without_sat(terms, &[], beyond));
}

#[test]
fn order_is_transitive() {
    let terms = &mut Terms::default();
    let cells: [Term; 40] = symbols(terms, Width::W32);
    let mut sorted: Vec<Term> =
        cells.windows(2).map(|pair| terms.compare(SLe, pair[0], pair[1])).collect();
    let (inverted, level) =
        (terms.compare(SLt, cells[39], cells[0]), terms.compare(Eq, cells[0], cells[39]));
    assert!(!without_sat(terms, &sorted, inverted));
    sorted.push(terms.compare(Ne, cells[5], cells[9]));
    assert!(!without_sat(terms, &sorted, level));
}

#[test]
fn a_midpoint_lies_between_its_ends() {
    let terms = &mut Terms::default();
    let [low, high] = symbols(terms, Width::W32);
    let (zero, distance) = (terms.constant(Width::W32, 0), terms.binary(Sub, high, low));
    let half = terms.binary_with(SDiv, distance, 2);
    let (middle, ends) = (
        terms.binary(Add, low, half),
        [terms.compare(SLe, zero, low), terms.compare(SLt, low, high)],
    );
    for outside in [terms.compare(SLt, middle, low), terms.compare(SLe, high, middle)] {
        assert!(!without_sat(terms, &ends, outside));
    }
    let sum = terms.binary(Add, low, high);
    let wraps = terms.compare(SLt, sum, zero);
    assert!(without_sat(terms, &ends, wraps));
}

#[test]
fn a_maximum_is_no_less_than_its_candidates() {
    let terms = &mut Terms::default();
    let cells: [Term; 10] = symbols(terms, Width::W32);
    let maximum = cells.into_iter().reduce(|best, cell| {
        let is_better = terms.compare(SLt, best, cell);
        terms.ite(is_better, cell, best)
    });
    let is_less = terms.compare(SLt, maximum.unwrap(), cells[1]);
    assert!(!without_sat(terms, &[], is_less));
}

#[test]
fn equal_indices_read_equal_elements() {
    let terms = &mut Terms::default();
    let ([i, j], array) = (symbols(terms, Width::W64), terms.array_symbol(Symbol(2), Width::W32));
    let (a, b) = (terms.select(array, i), terms.select(array, j));
    let (ordered, differ) =
        ([terms.compare(SLe, i, j), terms.compare(SLe, j, i)], terms.compare(Ne, a, b));
    assert!(!without_sat(terms, &ordered, differ));
    assert!(without_sat(terms, &ordered[..1], differ));
}

#[test]
fn a_float_polynomial_is_bounded_piece_by_piece() {
    let (terms, format) = (&mut Terms::default(), Format::Single);
    let [x] = symbols(terms, Width::W32);
    let [zero, one, above, below] = [0.0, 1.0, 0.251, 0.249_999f32]
        .map(|number| terms.constant(Width::W32, number.to_bits().into()));
    let square = terms.float_binary(FloatBinaryOp::Mul, format, x, x);
    let parabola = terms.float_binary(FloatBinaryOp::Sub, format, x, square);
    let [positive, small, too_high, high] =
        [(zero, x), (x, one), (above, parabola), (below, parabola)]
            .map(|(a, b)| terms.float_compare(FloatCompareOp::Lt, format, a, b));
    assert!(!without_sat(terms, &[positive, small], too_high));
    assert!(without_sat(terms, &[positive, small], high));
}

#[test]
fn bits_and_remainders_have_ranges() {
    let terms = &mut Terms::default();
    let [x] = symbols(terms, Width::W32);
    let (remainder, low_bits, parity) = (
        terms.binary_with(SRem, x, 10),
        terms.binary_with(And, x, 3),
        terms.binary_with(And, x, 1),
    );
    let (is_ten, is_odd, is_two) = (
        terms.compare_with(Eq, remainder, 10),
        terms.compare_with(Ne, parity, 0),
        terms.compare_with(Eq, low_bits, 2),
    );
    assert!(!without_sat(terms, &[], is_ten));
    assert!(!without_sat(terms, &[is_odd], is_two));
}

#[test]
fn a_product_is_reached_by_search() {
    let terms = &mut Terms::default();
    let [x, y] = symbols(terms, Width::W64);
    let (product, ordered) = (terms.binary(Mul, x, y), terms.compare(SLt, y, x));
    let goal = terms.compare_with(Eq, product, 1_000_003);
    assert!(without_sat(terms, &[ordered], goal));
}

#[test]
fn floats_are_solved_for_exactly() {
    let (terms, format) = (&mut Terms::default(), Format::Double);
    let [x, y] = symbols(terms, Width::W64);
    let [zero, tenth, three, thirty] =
        [0.0, 0.1, 3.0, 30.0f64].map(|number| terms.constant(Width::W64, number.to_bits().into()));
    let less = |terms: &mut Terms, a, b| terms.float_compare(FloatCompareOp::Lt, format, a, b);
    let [scaled, square, product] =
        [tenth, x, y].map(|factor| terms.float_binary(FloatBinaryOp::Mul, format, x, factor));
    let (large, small, negative) =
        (less(terms, three, scaled), less(terms, x, thirty), less(terms, square, zero));
    assert!(!without_sat(terms, &[large], small));
    assert!(!without_sat(terms, &[], negative));
    let is_three = terms.float_compare(FloatCompareOp::Eq, format, product, three);
    assert!(without_sat(terms, &[large], is_three));
}

#[test]
fn bounds_follow_from_related_symbols_and_solutions_are_small() {
    let (terms, mut solver, mut path) =
        (&mut Terms::default(), Solver::default(), Constraints::default());
    let [i, n] = symbols(terms, Width::W32);
    let zero = terms.constant(Width::W32, 0);
    for condition in
        [terms.compare(SLt, zero, i), terms.compare(SLt, i, n), terms.compare_with(SLe, n, 1 << 20)]
    {
        assert!(solver.assume(terms, &mut path, condition));
    }
    assert_eq!(solver.bounds(terms, &path, i).signed, (1, (1 << 20) - 1));
    let Answer::Sat(model) = solver.solve(terms, &path) else { panic!("there are solutions") };
    assert!(model.value(Symbol(1)) <= 100);
}

#[test]
fn a_cell_of_a_row_lies_within_the_matrix() {
    let terms = &mut Terms::default();
    let [row, column, height, width] = symbols(terms, Width::W32);
    let [zero, limit] = [0, 30_000].map(|number| terms.constant(Width::W32, number));
    let sizes = [(row, height), (column, width), (height, limit), (width, limit)];
    let mut facts = sizes.map(|(low, high)| terms.compare(SLt, low, high)).to_vec();
    facts.extend([row, column].map(|index| terms.compare(SLe, zero, index)));
    let (start, size) = (terms.binary(Mul, row, width), terms.binary(Mul, height, width));
    let cell = terms.binary(Add, start, column);
    let is_outside = terms.compare(SLe, size, cell);
    assert!(!without_sat(terms, &facts, is_outside));
}

#[test]
fn polynomial_equations_combine() {
    let terms = &mut Terms::default();
    let [sum, n] = symbols(terms, Width::W32);
    let law = |terms: &mut Terms, op, sum, n| {
        let (twice, before) = (terms.binary_with(Mul, sum, 2), terms.binary_with(Sub, n, 1));
        let product = terms.binary(Mul, n, before);
        terms.compare(op, twice, product)
    };
    let (held, next_sum, next) =
        (law(terms, Eq, sum, n), terms.binary(Add, sum, n), terms.binary_with(Add, n, 1));
    let (fails, fails_unstepped) = (law(terms, Ne, next_sum, next), law(terms, Ne, sum, next));
    assert!(!without_sat(terms, &[held], fails));
    let (mut solver, mut path) = (Solver::default(), Constraints::default());
    assert!(
        solver.assume(terms, &mut path, held) && solver.is_possible(terms, &path, fails_unstepped)
    );
}
