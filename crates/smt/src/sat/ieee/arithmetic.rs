//! Float arithmetic: an exact or sticky result of the significands, rounded, and then the special
//! cases.

use super::expr::Expr;
use super::number::{Float, Number, shift_sticky};
use crate::FloatUnaryOp;

pub(super) fn add<'a>(a: Float<'a>, b: Float<'a>) -> Float<'a> {
    let swap = a.magnitude.below(b.magnitude);
    let (large, small) = (a.unless(swap, b), b.unless(swap, a));
    let (x, y) = (large.number(), small.number());
    // Guard, round and sticky bits below, and room for a carry above.
    let width = a.format.precision() + 4;
    let aligned =
        shift_sticky(y.significand.padded(width - 1), x.exponent - y.exponent).resized(width);
    let subtracts = a.sign ^ b.sign;
    let addend = subtracts.choose(!aligned, aligned);
    // One more place at the bottom brings in the carry that completes the negation.
    let sum = (x.significand.padded(width - 1).resized(width).join(subtracts)
        + addend.join(subtracts))
    .top(width);
    let sign = sum.any().choose(large.sign, a.sign & b.sign);
    let rounded = Number { exponent: x.exponent + 1, significand: sum }.round(a.format, sign);
    rounded.unless(large.is_infinite(), large).invalid_if(small.is_infinite() & subtracts)
}

pub(super) fn multiply<'a>(a: Float<'a>, b: Float<'a>) -> Float<'a> {
    let (x, y, width) = (a.number(), b.number(), 2 * a.format.precision());
    let product = Number {
        exponent: x.exponent + y.exponent - (a.format.bias() - 1),
        significand: x.significand.resized(width) * y.significand.resized(width),
    };
    let infinite = a.is_infinite() | b.is_infinite();
    product
        .round(a.format, a.sign ^ b.sign)
        .infinite_if(infinite)
        .invalid_if(infinite & (a.is_zero() | b.is_zero()))
}

/// One digit of a restoring division or root: whether `part` fits into `rest`, and what then
/// remains.
fn take<'a>(rest: Expr<'a>, part: Expr<'a>) -> (Expr<'a>, Expr<'a>) {
    let fits = !rest.below(part);
    (fits, fits.choose(rest - part, rest))
}

pub(super) fn divide<'a>(a: Float<'a>, b: Float<'a>) -> Float<'a> {
    let (x, y, precision) =
        (a.number().normalized(), b.number().normalized(), a.format.precision());
    let (mut rest, divisor) =
        (x.significand.resized(precision + 1), y.significand.resized(precision + 1));
    let mut digits = Vec::new();
    for _ in 0..precision + 2 {
        let (digit, remainder) = take(rest, divisor);
        digits.push(digit);
        rest = remainder.slice(0, precision).padded(precision + 1);
    }
    let significand = digits.into_iter().rev().fold(rest.any(), |low, digit| digit.join(low));
    let quotient = Number { exponent: x.exponent - y.exponent + a.format.bias(), significand };
    let rounded = quotient.round(a.format, a.sign ^ b.sign);
    let invalid = a.is_zero() & b.is_zero() | a.is_infinite() & b.is_infinite();
    rounded
        .zero_if(a.is_zero() | b.is_infinite())
        .infinite_if(a.is_infinite() | b.is_zero())
        .invalid_if(invalid)
}

pub(super) fn square_root(a: Float<'_>) -> Float<'_> {
    let (x, precision) = (a.number().normalized(), a.format.precision());
    // Twice the result's biased exponent; if that is odd, the significand takes the factor of two.
    let doubled = x.exponent + a.format.bias();
    let wide = x.significand.resized(precision + 1);
    let radicand =
        doubled.slice(0, 1).choose(x.significand.padded(precision + 1), wide).padded(precision + 2);
    let (mut root, mut rest) = (wide.constant(1, 0), wide.constant(2, 0));
    for step in 0..=precision {
        let pair = match radicand.width().checked_sub(2 * step + 2) {
            Some(low) => radicand.slice(low, 2),
            None => wide.constant(2, 0),
        };
        let width = step + 4;
        let (digit, remainder) =
            take(rest.join(pair), root.join(wide.constant(2, 1)).resized(width));
        (root, rest) = (root.join(digit), remainder.slice(0, width - 1));
    }
    let number = Number {
        exponent: doubled >> 1,
        significand: root.slice(0, precision + 1).join(rest.any()),
    };
    number.round(a.format, a.sign).infinite_if(a.is_infinite()).invalid_if(a.sign & !a.is_zero())
}

/// Adds just enough to carry into the integer part where the direction asks for it, then clears the
/// fraction.
pub(super) fn round_to_integral(op: FloatUnaryOp, a: Float<'_>) -> Float<'_> {
    let (format, magnitude) = (a.format, a.magnitude);
    let shift = format.precision() - 1;
    let (one, half) = (format.bias() << shift, (format.bias() - 1) << shift);
    let zero = magnitude.constant(magnitude.width(), 0);
    let mask = (zero + ((1 << shift) - 1))
        >> (a.number().exponent - format.bias()).resized(magnitude.width());
    let (increment, small_becomes_one) = match op {
        FloatUnaryOp::Floor | FloatUnaryOp::Ceil => {
            let away = if op == FloatUnaryOp::Floor { a.sign } else { !a.sign };
            (away.choose(mask, zero), away & !a.is_zero())
        }
        FloatUnaryOp::RoundAway => (mask ^ mask >> 1, !magnitude.below(half)),
        FloatUnaryOp::RoundEven => {
            let is_odd = (magnitude & (mask + 1)).any();
            (is_odd.choose(mask ^ mask >> 1, mask >> 1), !magnitude.below(half + 1))
        }
        _ => (zero, zero.any()),
    };
    let small = small_becomes_one.choose(one, zero);
    Float { magnitude: magnitude.below(one).choose(small, (magnitude + increment) & !mask), ..a }
}
