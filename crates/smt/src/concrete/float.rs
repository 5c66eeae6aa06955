//! Float operators on IEEE bits. The hardware computes; NaN results, whose bits differ between
//! processors and compilers, are replaced on a cold path.

use std::cmp::Ordering;

use super::extended;
use crate::{FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format, Width};

#[inline]
fn single(bits: u128) -> f32 {
    f32::from_bits(bits as u32)
}

#[inline]
fn double(bits: u128) -> f64 {
    f64::from_bits(bits as u64)
}

/// The operand as arithmetic reads it.
#[inline]
fn canonical(format: Format, bits: u128) -> u128 {
    if format == Format::Extended { extended::canonical(bits) } else { bits }
}

#[inline]
pub fn is_nan(format: Format, bits: u128) -> bool {
    canonical(format, bits) & (format.width().mask() >> 1) > format.infinity()
}

#[cold]
pub(super) fn nan_result(format: Format, operands: [u128; 2]) -> u128 {
    let first_nan = operands.into_iter().find(|&bits| is_nan(format, bits));
    first_nan.map_or(format.default_nan(), |bits| canonical(format, bits) | format.quiet_bit())
}

#[inline]
pub fn float_binary(op: FloatBinaryOp, format: Format, a: u128, b: u128) -> u128 {
    macro_rules! on_hardware {
        ($decode:ident) => {{
            let (x, y) = ($decode(a), $decode(b));
            let result = match op {
                FloatBinaryOp::Add => x + y,
                FloatBinaryOp::Sub => x - y,
                FloatBinaryOp::Mul => x * y,
                FloatBinaryOp::Div => x / y,
                FloatBinaryOp::Rem => x % y,
            };
            if result.is_nan() { nan_result(format, [a, b]) } else { result.to_bits().into() }
        }};
    }
    match format {
        Format::Single => on_hardware!(single),
        Format::Double => on_hardware!(double),
        Format::Extended => extended::binary(op, a, b),
    }
}

#[inline]
pub fn float_unary(op: FloatUnaryOp, format: Format, a: u128) -> u128 {
    macro_rules! on_hardware {
        ($decode:ident) => {{
            let x = $decode(a);
            let result = match op {
                FloatUnaryOp::Neg => return (-x).to_bits().into(),
                FloatUnaryOp::Abs => return x.abs().to_bits().into(),
                FloatUnaryOp::Sqrt => x.sqrt(),
                FloatUnaryOp::Floor => x.floor(),
                FloatUnaryOp::Ceil => x.ceil(),
                FloatUnaryOp::Trunc => x.trunc(),
                FloatUnaryOp::RoundEven => x.round_ties_even(),
                FloatUnaryOp::RoundAway => x.round(),
            };
            if result.is_nan() { nan_result(format, [a, a]) } else { result.to_bits().into() }
        }};
    }
    match format {
        Format::Single => on_hardware!(single),
        Format::Double => on_hardware!(double),
        Format::Extended => extended::unary(op, a),
    }
}

#[inline]
pub fn float_compare(op: FloatCompareOp, format: Format, a: u128, b: u128) -> bool {
    let order = match format {
        Format::Single => single(a).partial_cmp(&single(b)),
        Format::Double => double(a).partial_cmp(&double(b)),
        Format::Extended => extended::order(a, b),
    };
    match op {
        FloatCompareOp::Eq => order == Some(Ordering::Equal),
        FloatCompareOp::Lt => order == Some(Ordering::Less),
        FloatCompareOp::Le => order.is_some_and(Ordering::is_le),
        FloatCompareOp::Unordered => order.is_none(),
    }
}

#[inline]
pub fn int_to_float(signed: bool, from: Width, to: Format, a: u128) -> u128 {
    macro_rules! on_hardware {
        ($float:ty) => {
            match (signed, from <= Width::W64) {
                (true, true) => from.signed(a) as i64 as $float,
                (true, false) => from.signed(a) as $float,
                (false, true) => a as u64 as $float,
                (false, false) => a as $float,
            }
            .to_bits()
            .into()
        };
    }
    match to {
        Format::Single => on_hardware!(f32),
        Format::Double => on_hardware!(f64),
        Format::Extended => extended::from_int(signed, from, a),
    }
}

/// Truncates and saturates; a NaN gives 0.
#[inline]
pub fn float_to_int(signed: bool, from: Format, to: Width, a: u128) -> u128 {
    let x = match from {
        Format::Single => f64::from(single(a)),
        Format::Double => double(a),
        Format::Extended => return extended::to_int(signed, to, a),
    };
    if signed {
        let wide = if to <= Width::W64 { i128::from(x as i64) } else { x as i128 };
        let greatest = (to.mask() >> 1) as i128;
        wide.clamp(-greatest - 1, greatest) as u128 & to.mask()
    } else {
        (x as u128).min(to.mask())
    }
}

/// A NaN keeps its sign and the top of its payload, and becomes quiet.
#[inline]
pub fn float_to_float(from: Format, to: Format, a: u128) -> u128 {
    match (from, to) {
        _ if from == to => a,
        _ if is_nan(from, a) => convert_nan(from, to, canonical(from, a)),
        (Format::Single, Format::Double) => f64::from(single(a)).to_bits().into(),
        (Format::Double, Format::Single) => (double(a) as f32).to_bits().into(),
        _ => extended::convert(from, to, a),
    }
}

#[cold]
fn convert_nan(from: Format, to: Format, a: u128) -> u128 {
    let sign = if a & from.width().sign_bit() == 0 { 0 } else { to.width().sign_bit() };
    let payload = (a & (from.quiet_bit() - 1)) << to.precision() >> from.precision();
    sign | to.infinity() | to.quiet_bit() | payload
}
