//! Each operator's definition agrees with the hardware, and its circuit with its definition.

use allpaths_smt::{
    BinaryOp, CompareOp, Constraints, FloatBinaryOp, FloatUnaryOp, Format, Model, Options,
    OverflowOp, Solver, Symbol, Term, Terms, Width, concrete,
};
use fastrand::Rng;

use crate::support::{
    self, BINARY, COMPARE, FLOAT_BINARY, FLOAT_COMPARE, FLOAT_UNARY, FORMATS, OVERFLOW, seeds,
};
use crate::{show, symbols};

#[test]
fn integer_operators_are_those_of_the_hardware() {
    macro_rules! check {
        ($($unsigned:ty, $signed:ty;)*) => {$(
            for seed in seeds(1_000) {
                let (random, width) = (&mut Rng::with_seed(seed), Width::new(<$unsigned>::BITS));
                let (a, b) = (support::integer(random, width), support::integer(random, width));
                let (x, y, i, j) = (a as $unsigned, b as $unsigned, a as $signed, b as $signed);
                let distance = b.min(200) as u32;
                let results = [
                    x.wrapping_add(y),
                    x.wrapping_sub(y),
                    x.wrapping_mul(y),
                    x.checked_div(y).unwrap_or(!0),
                    (if j != 0 { i.wrapping_div(j) } else if i < 0 { 1 } else { -1 }) as $unsigned,
                    x.checked_rem(y).unwrap_or(x),
                    (if j != 0 { i.wrapping_rem(j) } else { i }) as $unsigned,
                    x & y,
                    x | y,
                    x ^ y,
                    x.unbounded_shl(distance),
                    x.unbounded_shr(distance),
                    i.unbounded_shr(distance) as $unsigned,
                ];
                assert_eq!(
                    BINARY.map(|op| concrete::binary(op, width, a, b)),
                    results.map(u128::from),
                    "{a} {b}"
                );
                assert_eq!(
                    COMPARE.map(|op| concrete::compare(op, width, a, b)),
                    [x == y, x != y, x < y, x <= y, i < j, i <= j]
                );
                let signed = [i.checked_add(j), i.checked_sub(j), i.checked_mul(j)]
                    .map(|result| result.is_none());
                let unsigned = [x.checked_add(y), x.checked_sub(y), x.checked_mul(y)]
                    .map(|result| result.is_none());
                assert_eq!(
                    OVERFLOW.map(|op| concrete::overflows(op, width, a, b))[..],
                    [signed, unsigned].concat()
                );
                let bits = support::float(random, Format::Double);
                let number = f64::from_bits(bits as u64);
                assert_eq!(
                    concrete::float_to_int(true, Format::Double, width, bits),
                    u128::from(number as $signed as $unsigned)
                );
                assert_eq!(
                    concrete::float_to_int(false, Format::Double, width, bits),
                    u128::from(number as $unsigned)
                );
                assert_eq!(
                    concrete::int_to_float(true, width, Format::Single, a),
                    (i as f32).to_bits().into()
                );
                assert_eq!(
                    concrete::int_to_float(false, width, Format::Double, a),
                    (x as f64).to_bits().into()
                );
            }
        )*};
    }
    check!(u8, i8; u32, i32; u64, i64; u128, i128;);
}

/// Rounding twice is harmless here: the extended format has more than twice the precision of the
/// single one.
#[test]
fn extended_arithmetic_rounds_to_what_the_hardware_gives_for_singles() {
    let widen = |bits| concrete::float_to_float(Format::Single, Format::Extended, bits);
    let narrow = |bits| concrete::float_to_float(Format::Extended, Format::Single, bits);
    for seed in seeds(3_000) {
        let random = &mut Rng::with_seed(seed);
        let (a, b) =
            (support::float(random, Format::Single), support::float(random, Format::Single));
        for op in FLOAT_BINARY {
            let extended = concrete::float_binary(op, Format::Extended, widen(a), widen(b));
            assert_eq!(
                narrow(extended),
                concrete::float_binary(op, Format::Single, a, b),
                "{op:?} {a:x} {b:x}"
            );
        }
        for &op in &FLOAT_UNARY[2..] {
            let extended = concrete::float_unary(op, Format::Extended, widen(a));
            assert_eq!(
                narrow(extended),
                concrete::float_unary(op, Format::Single, a),
                "{op:?} {a:x}"
            );
        }
    }
}

#[test]
fn a_nan_has_the_bits_that_x86_gives_it() {
    let (signalling, quiet, one, infinity) = (0x7f80_0001, 0xffc0_0002, 0x3f80_0000, 0x7f80_0000);
    let subtract = |a, b| concrete::float_binary(FloatBinaryOp::Sub, Format::Single, a, b);
    assert_eq!(subtract(signalling, quiet), 0x7fc0_0001);
    assert_eq!(subtract(one, quiet), quiet);
    assert_eq!(subtract(infinity, infinity), 0xffc0_0000);
    assert_eq!(concrete::float_unary(FloatUnaryOp::Neg, Format::Single, signalling), 0xff80_0001);
    assert_eq!(
        concrete::float_to_float(Format::Single, Format::Double, signalling),
        0x7ff8_0000_2000_0000
    );
}

/// With the two symbols pinned, SAT alone must find that each result has its value and no other.
fn check_circuits(terms: &mut Terms, results: &[Term], width: Width, points: &[[u128; 2]]) {
    for &result in results {
        let mut solver =
            Solver::new(Options { domains: true, incremental: true, ..Options::from_fn(|| false) });
        for point in points {
            let (mut constraints, mut model) = (Constraints::default(), Model::default());
            for (id, &value) in (0..).zip(point) {
                let symbol = terms.symbol(Symbol(id), width);
                let pinned = terms.compare_with(CompareOp::Eq, symbol, value);
                assert!(solver.assume(terms, &mut constraints, pinned));
                model.set_value(Symbol(id), value);
            }
            // Through a third symbol, so that the operator is not inverted before it reaches a
            // circuit.
            let (copy, expected) =
                (terms.symbol(Symbol(2), terms.width(result)), terms.evaluate(result, &model));
            let (is_wrong, is_copy) = (
                terms.compare_with(CompareOp::Ne, copy, expected),
                terms.compare(CompareOp::Eq, copy, result),
            );
            assert!(
                solver.assume(terms, &mut constraints, is_copy),
                "{} at {point:x?}",
                show(terms, result)
            );
            assert!(
                !solver.is_possible(terms, &constraints, is_wrong),
                "{} at {point:x?}",
                show(terms, result)
            );
        }
    }
}

#[test]
fn integer_circuits_compute_their_operators() {
    for (width, count) in [(1, 4), (2, 16), (3, 64), (5, 30), (32, 6), (65, 1)] {
        let (terms, width, random) =
            (&mut Terms::without_rewriting(), Width::new(width), &mut Rng::with_seed(1));
        let [x, y] = symbols(terms, width);
        let constant = terms.constant(width, support::integer(random, width) | 0b111_0100);
        let mut results = Vec::new();
        for (a, b) in [(x, y), (x, constant)] {
            results.extend(BINARY.map(|op: BinaryOp| terms.binary(op, a, b)));
            results.extend(COMPARE.map(|op| terms.compare(op, a, b)));
            results.extend(OVERFLOW.map(|op: OverflowOp| terms.overflows(op, a, b)));
        }
        let point = |seed: u64| match width.bits() {
            ..=3 => {
                [u128::from(seed) & width.mask(), u128::from(seed >> width.bits()) & width.mask()]
            }
            _ => [(); 2].map(|()| support::integer(random, width)),
        };
        check_circuits(terms, &results, width, &seeds(count).map(point).collect::<Vec<_>>());
    }
}

fn float_operators(terms: &mut Terms, format: Format) -> Vec<Term> {
    let [x, y] = symbols(terms, format.width());
    let mut results = FLOAT_BINARY.map(|op| terms.float_binary(op, format, x, y)).to_vec();
    results.extend(FLOAT_UNARY.map(|op| terms.float_unary(op, format, x)));
    results.extend(FLOAT_COMPARE.map(|op| terms.float_compare(op, format, x, y)));
    results.extend(FORMATS.map(|to| terms.float_to_float(format, to, x)));
    for (signed, width) in [1, 8, 32, 64, 128]
        .into_iter()
        .flat_map(|bits| [true, false].map(|signed| (signed, Width::new(bits))))
    {
        let integer = terms.resize(x, width, true);
        results.extend([
            terms.float_to_int(signed, format, x, width),
            terms.int_to_float(signed, integer, format),
        ]);
    }
    results
}

fn float_point(seed: u64, format: Format) -> [u128; 2] {
    let random = &mut Rng::with_seed(seed);
    let a = support::float(random, format);
    let close = (a ^ (format.width().sign_bit() * random.u128(..2))).wrapping_add(random.u128(..3))
        & format.width().mask();
    [a, if random.u8(..5) == 0 { close } else { support::float(random, format) }]
}

#[test]
fn float_circuits_compute_their_operators() {
    for format in FORMATS {
        let terms = &mut Terms::default();
        let results = float_operators(terms, format);
        let points: Vec<_> = seeds(if format == Format::Single { 5 } else { 1 })
            .map(|seed| float_point(seed, format))
            .collect();
        check_circuits(terms, &results, format.width(), &points);
    }
}

#[test]
fn float_operators_in_bit_vector_terms_have_the_same_values() {
    for format in FORMATS {
        let terms = &mut Terms::default();
        let results = float_operators(terms, format);
        let claims: Vec<Term> =
            results.iter().map(|&result| terms.float_definition(result)).collect();
        for seed in seeds(1_000) {
            let (point, mut model) = (float_point(seed, format), Model::default());
            (0..).zip(point).for_each(|(id, value)| model.set_value(Symbol(id), value));
            for (&claim, &result) in claims.iter().zip(&results) {
                assert_eq!(
                    terms.evaluate(claim, &model),
                    1,
                    "{} at {point:x?}",
                    show(terms, result)
                );
            }
        }
    }
}
