//! Floats taken apart, and the one place where results are rounded and put together.

use super::expr::Expr;
use crate::Format;

/// Holds the signed sum of any two exponents.
const EXPONENT_WIDTH: u32 = 18;

/// An operand.
#[derive(Clone, Copy)]
pub(super) struct Float<'a> {
    pub format: Format,
    pub sign: Expr<'a>,
    /// Exponent and fraction, without the extended format's leading bit. Magnitudes sort as the
    /// numbers do.
    pub magnitude: Expr<'a>,
}

/// `significand * 2^(exponent - bias)`, with the point after the significand's top bit.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub exponent: Expr<'a>,
    pub significand: Expr<'a>,
}

/// The magnitude of infinity.
pub(super) fn infinite(format: Format) -> u128 {
    ((1 << format.exponent_bits()) - 1) << (format.precision() - 1)
}

impl<'a> Float<'a> {
    pub fn decode(format: Format, bits: Expr<'a>) -> Self {
        if format != Format::Extended {
            return Float { format, sign: bits.top(1), magnitude: bits.slice(0, bits.width() - 1) };
        }
        let (exponent, leading) = (bits.slice(64, 15), bits.slice(63, 1));
        let invalid = exponent.any() & !leading;
        let exponent = (!exponent.any() & leading).choose(1, exponent);
        let magnitude =
            invalid.choose(infinite(format) | format.quiet_bit(), exponent.join(bits.slice(0, 63)));
        Float { format, sign: bits.top(1) | invalid, magnitude }
    }

    pub fn encode(self) -> Expr<'a> {
        if self.format != Format::Extended {
            return self.sign.join(self.magnitude);
        }
        let exponent = self.exponent_field();
        self.sign.join(exponent).join(exponent.any()).join(self.fraction())
    }

    fn exponent_field(self) -> Expr<'a> {
        self.magnitude.top(self.format.exponent_bits())
    }

    pub fn fraction(self) -> Expr<'a> {
        self.magnitude.slice(0, self.format.precision() - 1)
    }

    pub fn is_finite(self) -> Expr<'a> {
        (!self.exponent_field()).any()
    }

    pub fn is_nan(self) -> Expr<'a> {
        !self.is_finite() & self.fraction().any()
    }

    pub fn is_infinite(self) -> Expr<'a> {
        !self.is_finite() & !self.fraction().any()
    }

    pub fn is_zero(self) -> Expr<'a> {
        !self.exponent_field().any() & !self.fraction().any()
    }

    pub fn number(self) -> Number<'a> {
        let field = self.exponent_field();
        let exponent =
            field.any().choose(field, field.constant(field.width(), 1)).resized(EXPONENT_WIDTH);
        Number { exponent, significand: field.any().join(self.fraction()) }
    }

    /// `other` where the condition holds.
    pub fn unless(self, condition: Expr<'a>, other: Self) -> Self {
        let (sign, magnitude) = (
            condition.choose(other.sign, self.sign),
            condition.choose(other.magnitude, self.magnitude),
        );
        Float { sign, magnitude, ..self }
    }

    pub fn zero_if(self, condition: Expr<'a>) -> Self {
        Float { magnitude: condition.choose(0, self.magnitude), ..self }
    }

    pub fn infinite_if(self, condition: Expr<'a>) -> Self {
        Float { magnitude: condition.choose(infinite(self.format), self.magnitude), ..self }
    }

    /// The default NaN where the operation is invalid.
    pub fn invalid_if(self, invalid: Expr<'a>) -> Self {
        let magnitude =
            invalid.choose(infinite(self.format) | self.format.quiet_bit(), self.magnitude);
        Float { sign: self.sign | invalid, magnitude, ..self }
    }

    /// The first operand that is a NaN, made quiet, if there is one.
    pub fn or_nan_of(self, operands: &[Self]) -> Self {
        operands.iter().rev().fold(self, |result, &operand| {
            result.unless(
                operand.is_nan(),
                Float { magnitude: operand.magnitude | self.format.quiet_bit(), ..operand },
            )
        })
    }
}

/// Shifts right, and sets the lowest bit if any that is lost was set.
pub(super) fn shift_sticky<'a>(value: Expr<'a>, distance: Expr<'a>) -> Expr<'a> {
    let width = value.width();
    let stages = width.next_power_of_two().ilog2();
    let too_far = distance.top(distance.width() - stages).any();
    let (mut value, mut lost) = (too_far.choose(0, value), too_far & value.any());
    for stage in 0..stages {
        let shifts = distance.slice(stage, 1);
        lost = lost | shifts & value.slice(0, 1 << stage).any();
        value = shifts.choose(value >> (1u128 << stage), value);
    }
    value.top(width - 1).join(value.slice(0, 1) | lost)
}

impl<'a> Number<'a> {
    pub fn of_integer(format: Format, magnitude: Expr<'a>) -> Self {
        let exponent =
            magnitude.constant(EXPONENT_WIDTH, format.bias() + u128::from(magnitude.width() - 1));
        Number { exponent, significand: magnitude }
    }

    /// The same number with the significand's top bit set, unless it is zero.
    pub fn normalized(self) -> Self {
        let Number { exponent, mut significand } = self;
        let width = significand.width();
        let mut count = exponent.constant(1, 0);
        for step in (0..width.next_power_of_two().ilog2()).rev().map(|stage| 1 << stage) {
            let shifts = !significand.top(step).any();
            significand =
                shifts.choose(significand.slice(0, width - step).padded(width), significand);
            count = count.join(shifts);
        }
        Number { exponent: exponent - count.resized(EXPONENT_WIDTH), significand }
    }

    /// The nearest float, ties to even. An inexact significand has two bits more than the format,
    /// the last sticky.
    pub fn round(self, format: Format, sign: Expr<'a>) -> Float<'a> {
        let precision = format.precision();
        let Number { exponent, significand } = self.normalized();
        let significand = significand.padded(precision + 2);
        let rest = significand.slice(0, significand.width() - precision - 1);
        let short = significand.top(precision + 1).join(rest.any());

        let denormal = exponent.below_signed(1);
        let short = denormal.choose(shift_sticky(short, !exponent + 2), short);
        let field = denormal.choose(0, exponent.resized(format.exponent_bits()));
        let up = short.slice(1, 1) & (short.slice(0, 1) | short.slice(2, 1));
        // A carry out of the fraction goes where it should: into the exponent, and at last to
        // infinity.
        let truncated = field.join(short.slice(2, precision - 1));
        let magnitude = truncated + up.resized(truncated.width());
        let too_large = !exponent.below_signed(2 * format.bias() + 1);
        Float { format, sign, magnitude }.infinite_if(too_large).zero_if(!self.significand.any())
    }
}
