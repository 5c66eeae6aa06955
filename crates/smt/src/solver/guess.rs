//! The values that local search tries where nothing tells it exactly which. A bad guess only costs
//! time.

use fastrand::Rng;
use smallvec::SmallVec;

use crate::concrete::odd_inverse;
use crate::values::Values;
use crate::{BinaryOp, FloatBinaryOp, Format, Node, Term, Terms, Width, concrete};

/// A value of the kind that programs compute with, or a boundary.
fn typical(random: &mut Rng, width: Width, format: Option<Format>) -> u128 {
    if let Some(format) = format {
        let number = match random.u8(..8) {
            0..4 => f64::from(random.i8(-4..=8)),
            4 | 5 => random.f64() * 4.0 - 2.0,
            6 => random.f64() * 2000.0 - 1000.0,
            _ => f64::from_bits(random.u64(..)),
        };
        return concrete::float_to_float(Format::Double, format, number.to_bits().into());
    }
    let value = match random.u8(..8) {
        0..4 => random.i128(-4..=8) as u128,
        4 => random.i128(-256..=256) as u128,
        5 => width.sign_bit() - random.u128(..2),
        6 => 1 << random.u32(..width.bits()),
        _ => random.u128(..) >> random.u32(128 - width.bits()..128),
    };
    value & width.mask()
}

/// One of the values, which are floats if there is a format.
pub(super) fn member(
    random: &mut Rng,
    values: &Values,
    width: Width,
    format: Option<Format>,
    current: u128,
) -> u128 {
    match random.u8(..8) {
        0 => values.nearest(width, current),
        1 => {
            let (low, high) =
                random.choice(values.intervals()).expect("sets of wanted values are not empty");
            random.u128(low..=high)
        }
        _ => values.nearest(width, typical(random, width, format)),
    }
}

/// Values of `operand` that may give `term` the result, for the operators that have no exact
/// preimage.
pub(super) fn operands(
    random: &mut Rng,
    terms: &Terms,
    term: Term,
    operand: Term,
    format: Option<Format>,
    result: u128,
    value: impl Fn(Term) -> u128,
) -> SmallVec<[u128; 8]> {
    use BinaryOp::*;
    let (width, current) = (terms.width(operand), value(operand));
    let compute = |op, a, b| concrete::binary(op, width, a, b);
    let other = terms.operands(term).into_iter().find(|&other| other != operand).map(&value);
    let around =
        |value: u128| smallvec::smallvec![value, value.wrapping_add(1), value.wrapping_sub(1)];
    let mut guesses: SmallVec<[u128; 8]> = match (*terms.node(term), other) {
        (Node::Binary(Mul, ..), None) => around(result.isqrt()),
        (Node::Binary(Mul, ..), Some(factor @ 1..)) => {
            let mut guesses = around(compute(SDiv, result, factor));
            let zeros = factor.trailing_zeros();
            guesses.push(
                (result >> zeros).wrapping_mul(odd_inverse(factor >> zeros))
                    & width.mask() >> zeros,
            );
            guesses
        }
        (Node::Binary(And, ..), Some(mask)) => smallvec::smallvec![current & !mask | result],
        (Node::Binary(Or, ..), Some(set)) => smallvec::smallvec![current & set | result & !set],
        (Node::Binary(Xor, ..), Some(other)) => smallvec::smallvec![result ^ other],
        (Node::Binary(Shl, a, _), Some(distance)) if a == operand => {
            smallvec::smallvec![compute(LShr, result, distance)]
        }
        (Node::Binary(Shl, ..), Some(shifted)) => {
            around(result.leading_zeros().abs_diff(shifted.leading_zeros()).into())
        }
        (Node::Binary(op @ (URem | SRem), a, _), Some(divisor)) if a == operand => {
            let base = current.wrapping_sub(compute(op, current, divisor)).wrapping_add(result);
            smallvec::smallvec![
                result,
                base,
                base.wrapping_add(divisor),
                base.wrapping_sub(divisor)
            ]
        }
        (Node::Binary(URem | SRem, ..), Some(dividend)) => around(dividend.wrapping_sub(result)),
        (Node::Overflows(..), _) => {
            smallvec::smallvec![0, 1, u128::MAX, width.sign_bit(), width.sign_bit() - 1]
        }
        (Node::Extract(_, low), _) => {
            smallvec::smallvec![current & !(terms.width(term).mask() << low) | result << low]
        }
        (Node::FloatBinary(_, format, a, _), Some(other)) => {
            use FloatBinaryOp::*;
            let (x, y) = if a == operand { (result, other) } else { (other, result) };
            [Add, Sub, Mul, Div]
                .iter()
                .map(|&op| concrete::float_binary(op, format, x, y))
                .chain([result])
                .collect()
        }
        (_, other) => around(other.unwrap_or(result)),
    };
    guesses.extend([(); 2].map(|()| typical(random, width, format)));
    guesses.iter_mut().for_each(|guess| *guess &= width.mask());
    guesses
}
