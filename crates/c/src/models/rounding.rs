//! The floating operations whose result depends on the processor or on the compiler's choices.

use crate::{
    build::Nans,
    ids::{EXCESS, FUSED, Rounding},
};
use allpaths_ir::{BinaryOp, CompareOp, Conversion, FloatBinaryOp, FloatCompareOp, Format, Value};
use allpaths_machine::{Machine, Reason, Step, Stop};

impl Rounding {
    pub(super) fn run(self, machine: &mut Machine, arguments: &[Value]) -> Step<Value> {
        match (self, arguments) {
            (Rounding::Excess { format, .. }, &[wide]) => {
                let rounded = machine.convert(
                    Conversion::FloatToFloat { from: Format::Extended, to: format },
                    wide,
                )?;
                let is_exact = stands_for(machine, format, rounded, wide)?;
                doubt_unless(machine, is_exact, EXCESS).map(|()| rounded)
            }
            (Rounding::Operation(op, format, arithmetic), &[rhs, lhs]) => {
                let result = machine.float_binary(op, format, lhs, rhs)?;
                if arithmetic.may_fuse {
                    let is_exact = is_exact_product(machine, format, [lhs, rhs], result)?;
                    doubt_unless(machine, is_exact, FUSED)?;
                }
                with_nans(machine, format, arithmetic.nans, result, Some([lhs, rhs]))
            }
            (Rounding::Result(format, nans), &[result]) => {
                with_nans(machine, format, nans, result, None)
            }
            _ => Err(Stop::internal("a floating operation has the wrong operands")),
        }
    }
}

fn doubt_unless(machine: &mut Machine, holds: Value, reason: &str) -> Step<()> {
    let fails = machine.not(holds)?;
    if machine.is_possible(fails)? {
        machine.leave_gap(Reason::Unsupported(reason.into()));
    }
    Ok(())
}

fn is_nan(machine: &mut Machine, format: Format, value: Value) -> Step<Value> {
    machine.float_compare(FloatCompareOp::Unordered, format, value, value)
}

fn widened(machine: &mut Machine, format: Format, value: Value) -> Step<Value> {
    machine.convert(Conversion::FloatToFloat { from: format, to: Format::Extended }, value)
}

/// Whether nothing was lost in rounding.
fn stands_for(machine: &mut Machine, format: Format, rounded: Value, wide: Value) -> Step<Value> {
    let restored = widened(machine, format, rounded)?;
    let is_equal = machine.float_compare(FloatCompareOp::Eq, Format::Extended, restored, wide)?;
    let is_nan = is_nan(machine, format, rounded)?;
    machine.binary(BinaryOp::Or, is_equal, is_nan)
}

/// Compares it with the extended product, which is exact if the factors have at most 64 significant
/// bits together.
fn is_exact_product(
    machine: &mut Machine,
    format: Format,
    factors: [Value; 2],
    product: Value,
) -> Step<Value> {
    let (precision, room) = (format.precision(), Format::Extended.precision());
    let significant =
        |factor: Value| Some(precision - factor.as_number()?.trailing_zeros().min(precision - 1));
    let of_first = significant(factors[0])
        .or(significant(factors[1]).map(|bits| room - bits))
        .unwrap_or(room / 2);
    let (lhs, rhs) = (widened(machine, format, factors[0])?, widened(machine, format, factors[1])?);
    let wide = machine.float_binary(FloatBinaryOp::Mul, Format::Extended, lhs, rhs)?;
    let mut is_exact = stands_for(machine, format, product, wide)?;
    for (factor, bits) in factors.into_iter().zip([of_first, room - of_first]) {
        let rest = machine.binary_with(
            BinaryOp::And,
            factor,
            (1 << precision.saturating_sub(bits)) - 1,
        )?;
        let is_short = machine.compare_with(CompareOp::Eq, rest, 0)?;
        is_exact = machine.binary(BinaryOp::And, is_exact, is_short)?;
    }
    Ok(is_exact)
}

/// Replaces x86's NaN by the target's. One that is not known is any quiet NaN in a search.
fn with_nans(
    machine: &mut Machine,
    format: Format,
    nans: Nans,
    result: Value,
    operands: Option<[Value; 2]>,
) -> Step<Value> {
    let is_replaced = is_nan(machine, format, result)?;
    if nans == Nans::X86 || !machine.is_possible(is_replaced)? {
        return Ok(result);
    }
    let positive = machine.constant(format.width(), format.infinity() | format.quiet_bit());
    let any = |machine: &mut Machine| {
        let bits = if machine.is_concrete() { positive } else { machine.unknown(format.width()) };
        machine.binary(BinaryOp::Or, positive, bits)
    };
    let nan = match (nans, operands) {
        (Nans::Riscv, _) => positive,
        (Nans::Arm, Some([lhs, rhs])) => {
            let (first, second) = (is_nan(machine, format, lhs)?, is_nan(machine, format, rhs)?);
            let either = machine.binary(BinaryOp::Or, first, second)?;
            let both = machine.binary(BinaryOp::And, first, second)?;
            // Which of two is passed on depends on the order that the compiler puts them in.
            let passed_on = if machine.is_possible(both)? { any(machine)? } else { result };
            machine.select(either, passed_on, positive)?
        }
        _ => any(machine)?,
    };
    machine.select(is_replaced, nan, result)
}
