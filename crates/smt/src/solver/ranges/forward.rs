//! The range of a result, from those of its operands.

use super::Ranges;
use super::range::{Bits, Range, low_ones};
use crate::values::monotone::Monotone;
use crate::values::{Interval, Values, wrap};
use crate::{
    BinaryOp, CompareOp, FloatBinaryOp, FloatCompareOp, Format, Node, Term, Terms, Width, concrete,
};

/// A set of more intervals is replaced by a hull before it is computed with.
const MAX_INTERVALS: usize = 4;

/// A least and a greatest integer.
pub(super) type Span = (i128, i128);

/// `None` for unsigned values that do not fit.
pub(super) fn span(values: &Values, width: Width, signed: bool) -> Option<Span> {
    let (low, high) = values.bounds();
    if signed {
        Some(values.signed_bounds(width))
    } else {
        Some((low.try_into().ok()?, high.try_into().ok()?))
    }
}

/// The integers that a type holds, as far as they fit.
pub(super) fn limits(width: Width, signed: bool) -> Span {
    let greatest = (width.mask() >> u32::from(signed)).min(i128::MAX as u128) as i128;
    (if signed { -greatest - 1 } else { 0 }, greatest)
}

/// The result of a sum, difference or product before it wraps.
pub(super) fn exact(
    op: BinaryOp,
    a: &Values,
    b: &Values,
    width: Width,
    signed: bool,
) -> Option<Span> {
    let (a, b) = (span(a, width, signed)?, span(b, width, signed)?);
    match op {
        BinaryOp::Add => Some((a.0.checked_add(b.0)?, a.1.checked_add(b.1)?)),
        BinaryOp::Sub => Some((a.0.checked_sub(b.1)?, a.1.checked_sub(b.0)?)),
        _ => [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)]
            .iter()
            .try_fold((i128::MAX, i128::MIN), |span, (x, y)| {
                x.checked_mul(*y).map(|corner| (span.0.min(corner), span.1.max(corner)))
            }),
    }
}

pub(super) fn simplified(values: &Values, width: Width) -> Values {
    if values.intervals().len() <= MAX_INTERVALS {
        values.clone()
    } else {
        values.halves(width).into_iter().flatten().collect()
    }
}

/// All of `a + b`, or of `a - b`.
pub(super) fn sum(a: &Values, b: &Values, width: Width, subtract: bool) -> Values {
    if a.is_full(width) || b.is_full(width) {
        return Values::full(width);
    }
    let (a, b) = (simplified(a, width), simplified(b, width));
    let add = |x: Interval, y: Interval| {
        let low = if subtract { x.0.wrapping_sub(y.1) } else { x.0.wrapping_add(y.0) };
        wrap(width, low, low.wrapping_add((x.1 - x.0).saturating_add(y.1 - y.0)))
    };
    a.intervals().flat_map(|x| b.intervals().flat_map(move |y| add(x, y))).collect()
}

/// The low bits of a sum, difference or product follow from those of its operands.
pub(super) fn low_bits(op: BinaryOp, a: Bits, b: Bits) -> Bits {
    let known = (a.known() & b.known()).trailing_ones();
    let zeros =
        if op == BinaryOp::Mul { a.zeros.trailing_ones() + b.zeros.trailing_ones() } else { 0 };
    Bits::of(concrete::binary(op, Width::W128, a.ones, b.ones), low_ones(known))
        .with(Bits::of(0, low_ones(zeros)))
}

fn truth(can_fail: bool, can_hold: bool) -> Values {
    Values::between((!can_fail).into(), can_hold.into())
}

impl Ranges {
    pub(super) fn forward(&self, terms: &Terms, term: Term) -> (Option<Values>, Bits) {
        let (node, width) = (*terms.node(term), terms.width(term));
        let range = |operand| self.range(operand);
        let mut all_known = true;
        terms.for_each_operand(node, |operand| {
            all_known &= range(operand).values.as_single().is_some()
        });
        if all_known
            && let Some(value) =
                terms.apply(node, width, |operand| range(operand).values.bounds().0)
        {
            return (Some(Values::single(value)), Bits::default());
        }
        let either = |a: &Range, b: &Range| {
            let bits = Bits { zeros: a.bits.zeros & b.bits.zeros, ones: a.bits.ones & b.bits.ones };
            (Some(simplified(&a.values, width).union(&simplified(&b.values, width))), bits)
        };
        let values = match node {
            Node::Binary(op, a, b)
                if let Some(result) = binary(op, range(a), range(b), width, a == b) =>
            {
                return result;
            }
            Node::Not(a) => {
                return (
                    Some(range(a).values.subtracted_from(width, width.mask())),
                    range(a).bits.inverted(),
                );
            }
            Node::Ite(condition, a, b) => {
                let taken =
                    range(condition).values.as_single().map(|holds| if holds == 1 { a } else { b });
                return either(range(taken.unwrap_or(a)), range(taken.unwrap_or(b)));
            }
            Node::Store(before, _, value) => return either(range(before), range(value)),
            Node::ConstantArray(a) | Node::Select(a, _) | Node::ZeroExtend(a) => {
                return (Some(range(a).values.clone()), range(a).bits);
            }
            Node::SignExtend(a) => {
                return (Some(range(a).values.sign_extended(terms.width(a), width)), range(a).bits);
            }
            Node::Extract(a, low) => {
                let values = range(a)
                    .values
                    .intervals()
                    .flat_map(|(first, last)| wrap(width, first >> low, last >> low));
                return (Some(values.collect()), range(a).bits.map(|bits| bits >> low));
            }
            Node::Concat(high, low) => {
                let (shift, (least, greatest)) =
                    (terms.width(low).bits(), range(low).values.bounds());
                let values = range(high)
                    .values
                    .intervals()
                    .map(|top| (top.0 << shift | least, top.1 << shift | greatest));
                return (
                    Some(values.collect()),
                    range(high).bits.map(|bits| bits << shift).with(range(low).bits),
                );
            }
            Node::Compare(op, a, b) => Some(compare(op, range(a), range(b), terms.width(a))),
            Node::Overflows(op, a, b) => {
                let (least, greatest) = limits(terms.width(a), op.is_signed());
                let result = exact(
                    op.wrapping(),
                    &range(a).values,
                    &range(b).values,
                    terms.width(a),
                    op.is_signed(),
                );
                result.map(|(low, high)| {
                    truth(low <= greatest && least <= high, low < least || greatest < high)
                })
            }
            Node::FloatCompare(_, Format::Extended, ..)
            | Node::FloatBinary(_, Format::Extended, ..) => None,
            Node::FloatCompare(FloatCompareOp::Eq, format, a, b) => Some(truth(
                true,
                !range(a).values.is_disjoint(&float_equals(&range(b).values, format)),
            )),
            Node::FloatBinary(FloatBinaryOp::Rem, format, a, b) => {
                Some(float_remainder(&range(a).values, &range(b).values, format))
            }
            _ => Monotone::new(terms, term).map(|monotone| {
                let operands = terms.operands(term);
                let [a, b] = [operands[0], operands[operands.len() - 1]]
                    .map(|operand| (operand, &range(operand).values));
                monotone.image(a, b)
            }),
        };
        (values, Bits::default())
    }
}

/// `None` for the operators that `Monotone` deals with.
fn binary(
    op: BinaryOp,
    a: &Range,
    b: &Range,
    width: Width,
    is_square: bool,
) -> Option<(Option<Values>, Bits)> {
    let ((a_least, a_greatest), (b_least, b_greatest)) = (a.values.bounds(), b.values.bounds());
    let (x, y) = (a.bits, b.bits);
    Some(match op {
        BinaryOp::Add | BinaryOp::Sub => {
            (Some(sum(&a.values, &b.values, width, op == BinaryOp::Sub)), low_bits(op, x, y))
        }
        BinaryOp::Mul => {
            let products = [true, false]
                .into_iter()
                .filter_map(|signed| exact(op, &a.values, &b.values, width, signed));
            let sets = products.map(|(low, high)| {
                Values::between_signed(width, if is_square { low.max(0) } else { low }, high)
            });
            (sets.reduce(|a, b| a.intersection(&b)), low_bits(op, x, y))
        }
        BinaryOp::And => (
            Some(Values::between(0, a_greatest.min(b_greatest))),
            Bits { zeros: x.zeros | y.zeros, ones: x.ones & y.ones },
        ),
        BinaryOp::Or => {
            let bits = Bits { zeros: x.zeros & y.zeros, ones: x.ones | y.ones };
            (Some(Values::between(a_least.max(b_least), width.mask())), bits)
        }
        BinaryOp::Xor => (None, x.xor(y)),
        BinaryOp::Shl => {
            let fits = b_greatest < u128::from(a_greatest.leading_zeros() + width.bits() - 128);
            let values =
                fits.then(|| Values::between(a_least << b_least, a_greatest << b_greatest));
            (values, Bits::of(0, low_ones(x.zeros.trailing_ones() + b_least.min(128) as u32)))
        }
        BinaryOp::URem if a_greatest < b_least => (Some(a.values.clone()), x),
        BinaryOp::URem => {
            let greatest = if b_least == 0 { a_greatest } else { a_greatest.min(b_greatest - 1) };
            (Some(Values::between(0, greatest)), Bits::default())
        }
        BinaryOp::SRem => {
            let ((low, high), divisors) =
                (a.values.signed_bounds(width), b.values.signed_bounds(width));
            let (mut low, mut high) = (low.min(0), high.max(0));
            if b_least != 0 {
                let limit = (divisors.0.unsigned_abs().max(divisors.1.unsigned_abs()) - 1) as i128;
                (low, high) = (low.max(-limit), high.min(limit));
            }
            (Some(Values::between_signed(width, low, high)), Bits::default())
        }
        BinaryOp::UDiv | BinaryOp::SDiv | BinaryOp::LShr | BinaryOp::AShr => return None,
    })
}

fn compare(op: CompareOp, a: &Range, b: &Range, width: Width) -> Values {
    match op {
        CompareOp::Eq => {
            truth(true, a.bits.xor(b.bits).ones == 0 && !a.values.is_disjoint(&b.values))
        }
        CompareOp::SLt => {
            let (a, b) = (a.values.signed_bounds(width), b.values.signed_bounds(width));
            truth(a.1 >= b.0, a.0 < b.1)
        }
        _ => truth(
            a.values.bounds().1 >= b.values.bounds().0,
            a.values.bounds().0 < b.values.bounds().1,
        ),
    }
}

/// The floats that compare equal to one of these.
pub(super) fn float_equals(values: &Values, format: Format) -> Values {
    let zeros = Values::from_iter([0, format.width().sign_bit()].map(|zero| (zero, zero)));
    let numbers = values.intersection(&Values::nans(format).complement(format.width()));
    if numbers.is_disjoint(&zeros) { numbers } else { numbers.union(&zeros) }
}

/// A remainder has the sign of the dividend and is no larger, and it is smaller than the divisor.
fn float_remainder(a: &Values, b: &Values, format: Format) -> Values {
    let (width, sign) = (format.width(), format.width().sign_bit());
    let magnitudes = |values: &Values| {
        values.halves(width).map(|half| half.map(|(low, high)| (low & !sign, high & !sign)))
    };
    let divisors: Values = magnitudes(b).into_iter().flatten().collect();
    let (smallest, largest) = divisors.bounds();
    let mut is_invalid = smallest == 0 || largest > format.infinity();
    let mut results = Vec::new();
    for (half, sign) in magnitudes(a).into_iter().zip([0, sign]) {
        if let Some((_, greatest)) = half {
            is_invalid |= greatest >= format.infinity();
            results.push((sign, sign | greatest.min(largest.saturating_sub(1))));
        }
    }
    results.into_iter().chain(Values::nans(format).intervals().filter(|_| is_invalid)).collect()
}
