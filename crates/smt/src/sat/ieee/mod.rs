//! Float operators written in bit-vector operators, bit for bit as `concrete` defines them.
//!
//! Being terms, these circuits are simplified by rewriting and can be tested by evaluation alone.

mod arithmetic;
mod expr;
mod number;

use std::cell::RefCell;

use expr::Expr;
use number::{Float, Number, infinite};

use crate::{
    CompareOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format, Node, Term, Terms, Width,
};

impl Terms {
    /// What SAT is told about the term's float operator: a condition that must always hold.
    pub fn float_definition(&mut self, term: Term) -> Term {
        match lower(self, term) {
            Some(lowered) => self.compare(CompareOp::Eq, term, lowered),
            None => remainder_bounds(self, term).unwrap_or(Term::TRUE),
        }
    }
}

/// The term's value without its float operator. `None` for other terms, and for a remainder.
pub(super) fn lower(terms: &mut Terms, term: Term) -> Option<Term> {
    let (node, width) = (*terms.node(term), terms.width(term));
    let terms = RefCell::new(terms);
    let bits = |operand| Expr::new(&terms, operand);
    let float = |format, operand| Float::decode(format, bits(operand));
    let result = match node {
        Node::FloatBinary(op, format, a, b) => {
            let (a, b) = (float(format, a), float(format, b));
            let result = match op {
                FloatBinaryOp::Add => arithmetic::add(a, b),
                FloatBinaryOp::Sub => arithmetic::add(a, Float { sign: !b.sign, ..b }),
                FloatBinaryOp::Mul => arithmetic::multiply(a, b),
                FloatBinaryOp::Div => arithmetic::divide(a, b),
                FloatBinaryOp::Rem => return None,
            };
            result.or_nan_of(&[a, b]).encode()
        }
        Node::FloatUnary(FloatUnaryOp::Neg, _, a) => bits(a) ^ width.sign_bit(),
        Node::FloatUnary(FloatUnaryOp::Abs, _, a) => bits(a) & (width.sign_bit() - 1),
        Node::FloatUnary(op, format, a) => {
            let a = float(format, a);
            let result = match op {
                FloatUnaryOp::Sqrt => arithmetic::square_root(a),
                _ => arithmetic::round_to_integral(op, a),
            };
            result.or_nan_of(&[a]).encode()
        }
        Node::FloatCompare(op, format, a, b) => compare(op, float(format, a), float(format, b)),
        Node::IntToFloat { signed, to, operand } => {
            let integer = bits(operand);
            let sign = integer.top(1) & u128::from(signed);
            Number::of_integer(to, integer.negated_if(sign)).round(to, sign).encode()
        }
        Node::FloatToInt { signed, from, operand } => {
            to_integer(signed, float(from, operand), width)
        }
        Node::FloatToFloat { from, to, operand } => convert(float(from, operand), to).encode(),
        _ => return None,
    };
    Some(result.term)
}

/// For a float remainder, a truth about it that settles the special cases and bounds the others.
pub(super) fn remainder_bounds(terms: &mut Terms, term: Term) -> Option<Term> {
    let Node::FloatBinary(FloatBinaryOp::Rem, format, a, b) = *terms.node(term) else {
        return None;
    };
    let terms = RefCell::new(terms);
    let [a, b, result] = [a, b, term].map(|term| Float::decode(format, Expr::new(&terms, term)));
    let invalid = a.is_infinite() | b.is_zero();
    let is_plain = a.is_nan() | b.is_nan() | invalid | a.magnitude.below(b.magnitude);
    let plain = a.invalid_if(invalid).or_nan_of(&[a, b]).encode().equals(Expr::new(&terms, term));
    Some(
        is_plain
            .choose(plain, result.sign.equals(a.sign) & result.magnitude.below(b.magnitude))
            .term,
    )
}

fn compare<'a>(op: FloatCompareOp, a: Float<'a>, b: Float<'a>) -> Expr<'a> {
    let unordered = a.is_nan() | b.is_nan();
    let both_zero = a.is_zero() & b.is_zero();
    let less = |a: Float<'a>, b: Float<'a>| {
        let key = |x: Float<'a>| (!x.sign).join(x.sign.choose(!x.magnitude, x.magnitude));
        key(a).below(key(b)) & !both_zero
    };
    match op {
        FloatCompareOp::Unordered => unordered,
        FloatCompareOp::Eq => {
            !unordered & (both_zero | a.sign.equals(b.sign) & a.magnitude.equals(b.magnitude))
        }
        FloatCompareOp::Lt => !unordered & less(a, b),
        FloatCompareOp::Le => !unordered & !less(b, a),
    }
}

fn to_integer(signed: bool, a: Float<'_>, to: Width) -> Expr<'_> {
    let Number { exponent, significand } = a.number();
    let (power, significand) = (exponent - a.format.bias(), significand.padded(to.bits()));
    let distance =
        (!power + u128::from(significand.width())).resized(8).resized(significand.width());
    let magnitude = (significand >> distance).resized(to.bits());
    let too_large = !power.below_signed(u128::from(to.bits() - u32::from(signed))) | !a.is_finite();
    let result = if signed {
        let extreme =
            a.sign.choose(to.sign_bit(), magnitude.constant(to.bits(), to.sign_bit() - 1));
        too_large.choose(extreme, magnitude.negated_if(a.sign))
    } else {
        a.sign.choose(0, too_large.choose(to.mask(), magnitude))
    };
    (a.is_nan() | power.top(1)).choose(0, result)
}

fn convert(a: Float<'_>, to: Format) -> Float<'_> {
    let number = a.number();
    let rounded = Number { exponent: number.exponent - a.format.bias() + to.bias(), ..number }
        .round(to, a.sign);
    let payload = a
        .fraction()
        .padded(to.precision() - 1)
        .top(to.precision() - 1)
        .resized(rounded.magnitude.width());
    let nan = Float { magnitude: payload | (infinite(to) | to.quiet_bit()), ..rounded };
    rounded.infinite_if(a.is_infinite()).unless(a.is_nan(), nan)
}
