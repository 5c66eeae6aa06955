//! The one definition of each operator, on plain numbers. Folding, evaluation and the interpreter
//! all call it.
//!
//! Operands are zero-extended into `u128`, and so are results.

mod extended;
mod float;

pub use float::{
    float_binary, float_compare, float_to_float, float_to_int, float_unary, int_to_float, is_nan,
};

use crate::{BinaryOp, CompareOp, OverflowOp, Width};

#[inline]
pub fn binary(op: BinaryOp, width: Width, a: u128, b: u128) -> u128 {
    let in_range = b < u128::from(width.bits());
    let result = match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::UDiv => a.checked_div(b).unwrap_or(u128::MAX),
        BinaryOp::URem => a.checked_rem(b).unwrap_or(a),
        BinaryOp::SDiv if b == 0 => (if width.signed(a) < 0 { 1 } else { -1i128 }) as u128,
        BinaryOp::SRem if b == 0 => a,
        // 128-bit division is a library call.
        BinaryOp::SDiv if width <= Width::W64 => {
            (width.signed(a) as i64).wrapping_div(width.signed(b) as i64) as u128
        }
        BinaryOp::SRem if width <= Width::W64 => {
            (width.signed(a) as i64).wrapping_rem(width.signed(b) as i64) as u128
        }
        BinaryOp::SDiv => width.signed(a).wrapping_div(width.signed(b)) as u128,
        BinaryOp::SRem => width.signed(a).wrapping_rem(width.signed(b)) as u128,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
        BinaryOp::Shl if in_range => a << b,
        BinaryOp::LShr if in_range => a >> b,
        BinaryOp::Shl | BinaryOp::LShr => 0,
        BinaryOp::AShr => (width.signed(a) >> b.min(127)) as u128,
    };
    result & width.mask()
}

#[inline]
/// The number whose product with `odd` is 1, at every width.
pub fn odd_inverse(odd: u128) -> u128 {
    // Newton's iteration doubles the correct bits, of which there are three at first.
    (0..6)
        .fold(odd, |inverse, _| inverse.wrapping_mul(2u128.wrapping_sub(odd.wrapping_mul(inverse))))
}

pub fn compare(op: CompareOp, width: Width, a: u128, b: u128) -> bool {
    match op {
        CompareOp::Eq => a == b,
        CompareOp::Ne => a != b,
        CompareOp::ULt => a < b,
        CompareOp::ULe => a <= b,
        CompareOp::SLt => width.signed(a) < width.signed(b),
        CompareOp::SLe => width.signed(a) <= width.signed(b),
    }
}

#[inline]
pub fn overflows(op: OverflowOp, width: Width, a: u128, b: u128) -> bool {
    let outside_signed =
        |exact: Option<i128>| exact.is_none_or(|value| width.signed(value as u128) != value);
    let outside_unsigned = |exact: Option<u128>| exact.is_none_or(|value| value > width.mask());
    match op {
        OverflowOp::SAdd => outside_signed(width.signed(a).checked_add(width.signed(b))),
        OverflowOp::SSub => outside_signed(width.signed(a).checked_sub(width.signed(b))),
        OverflowOp::SMul => outside_signed(width.signed(a).checked_mul(width.signed(b))),
        OverflowOp::UAdd => outside_unsigned(a.checked_add(b)),
        OverflowOp::USub => a < b,
        OverflowOp::UMul => outside_unsigned(a.checked_mul(b)),
    }
}
