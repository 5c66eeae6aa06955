//! The x87's 80-bit format, in software.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{Double, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::float::nan_result;
use crate::{FloatBinaryOp, FloatUnaryOp, Format, Width};

const FORMAT: Format = Format::Extended;
const INTEGER_BIT: u128 = 1 << 63;

/// The leading bit is stored, so it can contradict the exponent. The processor reads such a
/// denormal by its value, and rejects the other encodings as invalid.
pub(super) fn canonical(bits: u128) -> u128 {
    let denormal = (bits >> 64) & 0x7fff == 0;
    match (denormal, bits & INTEGER_BIT != 0) {
        (true, true) => bits | 1 << 64,
        (false, false) => FORMAT.default_nan(),
        _ => bits,
    }
}

fn decode(bits: u128) -> X87DoubleExtended {
    X87DoubleExtended::from_bits(canonical(bits))
}

fn encode(result: X87DoubleExtended, operands: [u128; 2]) -> u128 {
    if result.is_nan() { nan_result(FORMAT, operands) } else { result.to_bits() }
}

pub(super) fn binary(op: FloatBinaryOp, a: u128, b: u128) -> u128 {
    let (x, y) = (decode(a), decode(b));
    let result = match op {
        FloatBinaryOp::Add => x + y,
        FloatBinaryOp::Sub => x - y,
        FloatBinaryOp::Mul => x * y,
        FloatBinaryOp::Div => x / y,
        FloatBinaryOp::Rem => x.c_fmod(y),
    };
    encode(result.value, [a, b])
}

pub(super) fn unary(op: FloatUnaryOp, a: u128) -> u128 {
    let direction = match op {
        FloatUnaryOp::Neg => return a ^ Width::W80.sign_bit(),
        FloatUnaryOp::Abs => return a & !Width::W80.sign_bit(),
        FloatUnaryOp::Sqrt => return encode(sqrt(decode(a)), [a, a]),
        FloatUnaryOp::Floor => Round::TowardNegative,
        FloatUnaryOp::Ceil => Round::TowardPositive,
        FloatUnaryOp::Trunc => Round::TowardZero,
        FloatUnaryOp::RoundEven => Round::NearestTiesToEven,
        FloatUnaryOp::RoundAway => Round::NearestTiesToAway,
    };
    encode(decode(a).round_to_integral(direction).value, [a, a])
}

fn sqrt(x: X87DoubleExtended) -> X87DoubleExtended {
    if x.is_negative() && !x.is_zero() {
        return X87DoubleExtended::NAN;
    }
    if !x.is_finite_non_zero() {
        return x;
    }
    // Scale by an even power of two to an integer of 127 or 128 bits, whose root has 64.
    let half_scale = 63 - x.ilogb().div_euclid(2);
    let square = x.scalbn(2 * half_scale).to_u128(128).value;
    let root = square.isqrt();
    let rounded = root + u128::from(square - root * root > root);
    X87DoubleExtended::from_u128(rounded).value.scalbn(-half_scale)
}

pub(super) fn order(a: u128, b: u128) -> Option<Ordering> {
    decode(a).partial_cmp(&decode(b))
}

pub(super) fn from_int(signed: bool, from: Width, a: u128) -> u128 {
    let result = if signed {
        X87DoubleExtended::from_i128(from.signed(a))
    } else {
        X87DoubleExtended::from_u128(a)
    };
    result.value.to_bits()
}

pub(super) fn to_int(signed: bool, to: Width, a: u128) -> u128 {
    let x = decode(a);
    let magnitude = if x.is_nan() { 0 } else { x.abs().to_u128(128).value };
    match (signed, x.is_negative()) {
        (true, true) => to.negate(magnitude.min(to.sign_bit())),
        (true, false) => magnitude.min(to.mask() >> 1),
        (false, true) => 0,
        (false, false) => magnitude.min(to.mask()),
    }
}

/// Converts a number, not a NaN, to or from the extended format.
pub(super) fn convert(from: Format, to: Format, a: u128) -> u128 {
    let inexact = &mut false;
    let wide: X87DoubleExtended = match from {
        Format::Single => Single::from_bits(a).convert(inexact).value,
        Format::Double => Double::from_bits(a).convert(inexact).value,
        Format::Extended => decode(a),
    };
    match to {
        Format::Single => Single::to_bits(wide.convert(inexact).value),
        Format::Double => Double::to_bits(wide.convert(inexact).value),
        Format::Extended => wide.to_bits(),
    }
}
