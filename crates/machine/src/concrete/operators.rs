//! The operators on concrete values. Each gives `None` for any other value, and wherever a check
//! could fail.

use allpaths_ir::{
    BinaryOp, Checks, CompareOp, Conversion, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format,
    Function, Kind, Operand, Value, Width,
};
use allpaths_smt::concrete;

#[inline(always)]
pub fn binary(op: BinaryOp, width: Width, checks: Checks, lhs: Value, rhs: Value) -> Option<Value> {
    match (lhs.as_number_of(width), rhs.as_number_of(width)) {
        (Some(lhs), Some(rhs)) => Some(Value::int(width, on_numbers(op, width, checks, lhs, rhs)?)),
        _ if matches!(checks, Checks::Overflow | Checks::Scaling) => None,
        _ => pointer_arithmetic(op, width, lhs, rhs),
    }
}

#[inline(always)]
pub fn float_binary(op: FloatBinaryOp, format: Format, lhs: Value, rhs: Value) -> Option<Value> {
    let (lhs, rhs) = (lhs.as_number_of(format.width())?, rhs.as_number_of(format.width())?);
    Some(Value::int(
        format.width(),
        concrete::float_binary(op, format, lhs.into(), rhs.into()) as u64,
    ))
}

#[inline(always)]
pub fn float_unary(op: FloatUnaryOp, format: Format, value: Value) -> Option<Value> {
    let bits = value.as_number_of(format.width())?;
    Some(Value::int(format.width(), concrete::float_unary(op, format, bits.into()) as u64))
}

#[inline(always)]
pub fn float_compare(op: FloatCompareOp, format: Format, lhs: Value, rhs: Value) -> Option<bool> {
    let (lhs, rhs) = (lhs.as_number_of(format.width())?, rhs.as_number_of(format.width())?);
    Some(concrete::float_compare(op, format, lhs.into(), rhs.into()))
}

#[inline(always)]
pub fn select(condition: Value, then: Value, otherwise: Value) -> Option<Value> {
    Some(if condition.as_number()? != 0 { then } else { otherwise })
}

/// Moves a pointer, or gives the distance of two in one object.
#[inline(always)]
fn pointer_arithmetic(op: BinaryOp, width: Width, lhs: Value, rhs: Value) -> Option<Value> {
    let (left, right) =
        (lhs.with_object(None).as_number_of(width)?, rhs.with_object(None).as_number_of(width)?);
    match (op, rhs.object()) {
        (BinaryOp::Add, None) => {
            Some(Value::int(width, left.wrapping_add(right)).pointing_like(lhs))
        }
        (BinaryOp::Sub, None) => {
            Some(Value::int(width, left.wrapping_sub(right)).pointing_like(lhs))
        }
        (BinaryOp::Sub, object) if object == lhs.object() => {
            Some(Value::int(width, left.wrapping_sub(right)))
        }
        _ => None,
    }
}

#[inline(always)]
pub fn is_determinate(value: Value) -> bool {
    value.is_concrete() || value.kind() == Kind::Symbolic
}

#[inline(always)]
pub fn sign_extend(width: Width, bits: u64) -> i64 {
    let unused = 64 - width.bits();
    (bits << unused) as i64 >> unused
}

#[inline(always)]
pub fn compare(op: CompareOp, width: Width, lhs: u64, rhs: u64) -> bool {
    match op {
        CompareOp::Eq => lhs == rhs,
        CompareOp::Ne => lhs != rhs,
        CompareOp::ULt => lhs < rhs,
        CompareOp::ULe => lhs <= rhs,
        CompareOp::SLt => sign_extend(width, lhs) < sign_extend(width, rhs),
        CompareOp::SLe => sign_extend(width, lhs) <= sign_extend(width, rhs),
    }
}

#[inline(always)]
fn on_numbers(op: BinaryOp, width: Width, checks: Checks, lhs: u64, rhs: u64) -> Option<u64> {
    let (left, right) = (sign_extend(width, lhs), sign_extend(width, rhs));
    let signed = |(result, wrapped): (i64, bool)| {
        (!matches!(checks, Checks::Overflow | Checks::Scaling)
            || (!wrapped && sign_extend(width, result as u64) == result))
            .then_some(result as u64)
    };
    let count = || (rhs < width.bits().into()).then_some(rhs);
    match op {
        BinaryOp::Add => signed(left.overflowing_add(right)),
        BinaryOp::Sub => signed(left.overflowing_sub(right)),
        BinaryOp::Mul => signed(left.overflowing_mul(right)),
        BinaryOp::UDiv => lhs.checked_div(rhs),
        BinaryOp::URem => lhs.checked_rem(rhs),
        BinaryOp::SDiv | BinaryOp::SRem if right == 0 || right == -1 => None,
        BinaryOp::SDiv => Some((left / right) as u64),
        BinaryOp::SRem => Some((left % right) as u64),
        BinaryOp::And => Some(lhs & rhs),
        BinaryOp::Or => Some(lhs | rhs),
        BinaryOp::Xor => Some(lhs ^ rhs),
        BinaryOp::Shl => count()
            .and_then(|count| signed((left << count, left < 0 || left << count >> count != left))),
        BinaryOp::LShr => count().map(|count| lhs >> count),
        BinaryOp::AShr => count().map(|count| (left >> count) as u64),
    }
}

#[inline(always)]
pub fn convert(conversion: Conversion, value: Value) -> Option<Value> {
    let bits = value.as_number_of(conversion.source_width())?;
    let (width, result) = match conversion {
        Conversion::Resize { from, to, signed } => {
            (to, if signed { sign_extend(from, bits) as u64 } else { bits })
        }
        Conversion::IntToFloat { from, to, signed } => {
            (to.width(), concrete::int_to_float(signed, from, to, bits.into()) as u64)
        }
        Conversion::FloatToInt { from, to, signed } => {
            (to, concrete::float_to_int(signed, from, to, bits.into()) as u64)
        }
        Conversion::FloatToFloat { from, to } => {
            (to.width(), concrete::float_to_float(from, to, bits.into()) as u64)
        }
    };
    (width <= Width::W64).then(|| Value::int(width, result))
}

#[inline(always)]
pub fn read_operand(function: &Function, registers: &[Value], operand: Operand) -> Value {
    if operand.is_constant() {
        function.constants[operand.index()]
    } else {
        registers[operand.index()]
    }
}
