//! Floats as the searches handle them: as host numbers, and by their position among all floats.

use allpaths_ir::Format;
use allpaths_smt::concrete;

pub fn to_f64(format: Format, bits: u128) -> f64 {
    f64::from_bits(concrete::float_to_float(format, Format::Double, bits) as u64)
}

pub fn from_f64(format: Format, number: f64) -> u128 {
    concrete::float_to_float(Format::Double, format, number.to_bits().into())
}

/// Numbers floats in their order, so that neighbours differ by one.
pub fn ordered(format: Format, bits: u64) -> i64 {
    let sign = 1 << (format.width().bits().min(64) - 1);
    let magnitude = (bits & (sign - 1)) as i64;
    if bits & sign == 0 { magnitude } else { -magnitude }
}

pub fn from_ordered(format: Format, position: i64) -> u64 {
    let sign = 1 << (format.width().bits().min(64) - 1);
    position.unsigned_abs().min(sign - 1) | if position < 0 { sign } else { 0 }
}
