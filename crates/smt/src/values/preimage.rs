//! Operators run backwards: with the other operands fixed, exactly which values of one give a
//! result in a set?
//!
//! That turns `x + 5 < 10` and `2.0 * x > 1.0` into sets of `x`, and it steers propagation and
//! local search.

use super::Values;
use super::monotone::{Monotone, Order};
use crate::{BinaryOp, CompareOp, FloatCompareOp, Format, Node, Term, Terms, Width, concrete};

/// The values of `operand` for which `term` is in `target`, or `None` if they are not a few
/// intervals.
pub(crate) fn preimage(
    terms: &Terms,
    term: Term,
    operand: Term,
    other: impl Fn(Term) -> u128,
    target: &Values,
) -> Option<Values> {
    let (result_width, width) = (terms.width(term), terms.width(operand));
    // Whether the operand comes first, and the value of the other.
    let side = |a: Term, b: Term| {
        (a != b).then(|| (a == operand, other(if a == operand { b } else { a })))
    };
    let where_true = |holds: Values| match (target.contains(1), target.contains(0)) {
        (true, true) => Values::full(width),
        (true, false) => holds,
        (false, true) => holds.complement(width),
        (false, false) => Values::default(),
    };
    Some(match *terms.node(term) {
        Node::Not(_) => target.subtracted_from(width, width.mask()),
        Node::Binary(BinaryOp::Add, a, b) => target.shifted(width, side(a, b)?.1.wrapping_neg()),
        Node::Binary(BinaryOp::Sub, a, b) => match side(a, b)? {
            (true, subtrahend) => target.shifted(width, subtrahend),
            (false, minuend) => target.subtracted_from(width, minuend),
        },
        Node::Binary(BinaryOp::Xor, a, b) => match side(a, b)?.1 {
            mask if mask & !width.sign_bit() == 0 => target.shifted(width, mask),
            _ => return None,
        },
        Node::Compare(op, a, b) => where_true(compared(op, width, side(a, b)?)),
        Node::FloatCompare(_, Format::Extended, ..) => return None,
        Node::FloatCompare(FloatCompareOp::Unordered, format, a, b) if a == b => {
            where_true(Values::nans(format))
        }
        Node::FloatCompare(op, format, a, b) => where_true(float_compared(op, format, side(a, b)?)),
        Node::ZeroExtend(_) => target.intersection(&Values::full(width)),
        Node::SignExtend(_) => {
            let from_least =
                target.shifted(result_width, width.sign_bit()).intersection(&Values::full(width));
            from_least.shifted(width, width.sign_bit())
        }
        Node::Extract(_, low) if low + result_width.bits() == width.bits() => target
            .intervals()
            .map(|(first, last)| (first << low, last << low | ((1 << low) - 1)))
            .collect(),
        Node::Concat(high, low) => {
            let shift = terms.width(low).bits();
            match side(high, low)? {
                (true, low) => {
                    let reachable = target.intervals().filter(|interval| interval.1 >= low);
                    reachable
                        .map(|(first, last)| {
                            (first.saturating_sub(low).div_ceil(1 << shift), (last - low) >> shift)
                        })
                        .collect()
                }
                (false, high) => target
                    .shifted(result_width, (high << shift).wrapping_neg())
                    .intersection(&Values::full(width)),
            }
        }
        _ => Monotone::new(terms, term)?.preimage(operand, other, target),
    })
}

/// The `x` for which `x op bound` holds, or `bound op x` if `x` is not first.
fn compared(op: CompareOp, width: Width, (is_first, bound): (bool, u128)) -> Values {
    if op == CompareOp::Eq {
        return Values::single(bound);
    }
    let offset = if op == CompareOp::SLt { width.sign_bit() } else { 0 };
    let keys = match (is_first, bound ^ offset) {
        (true, key @ 1..) => Values::between(0, key - 1),
        (false, key) if key < width.mask() => Values::between(key + 1, width.mask()),
        _ => Values::default(),
    };
    if offset == 0 { keys } else { keys.shifted(width, offset) }
}

fn float_compared(op: FloatCompareOp, format: Format, (is_first, bound): (bool, u128)) -> Values {
    let width = format.width();
    if concrete::is_nan(format, bound) {
        return if op == FloatCompareOp::Unordered {
            Values::full(width)
        } else {
            Values::default()
        };
    }
    let key = |bits| Order::Float.key(width, bits);
    let (least, greatest) = (key(width.sign_bit() | format.infinity()), key(format.infinity()));
    // The keys that compare equal to the bound: two, if it is a zero.
    let (low, high) = if bound & !width.sign_bit() == 0 {
        (key(width.sign_bit()), key(0))
    } else {
        (key(bound), key(bound))
    };
    let keys = match (op, is_first) {
        (FloatCompareOp::Unordered, _) => return Values::nans(format),
        (FloatCompareOp::Eq, _) => Values::between(low, high),
        (FloatCompareOp::Lt, true) => Values::between(least, low - 1),
        (FloatCompareOp::Le, true) => Values::between(least, high),
        (FloatCompareOp::Lt, false) => Values::between(high + 1, greatest),
        (FloatCompareOp::Le, false) => Values::between(low, greatest),
    };
    Order::Float.values(width, &keys)
}
