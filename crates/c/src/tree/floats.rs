//! Questions about a floating value, as `math.h` asks them. Each may evaluate its operand several
//! times.

use super::{Expr, Repr};
use allpaths_ir::{BinaryOp, CompareOp, FloatCompareOp, FloatUnaryOp, Format};

/// In the order of `__builtin_fpclassify`'s answers. What is in no other class is zero.
#[derive(Clone, Copy)]
pub enum Class {
    NotANumber,
    Infinite,
    Normal,
    Subnormal,
}

impl Class {
    pub fn contains(self, value: &Expr) -> Expr {
        let magnitude = || value.clone().float_unary(FloatUnaryOp::Abs);
        let (smallest_normal, infinity) = limits(value.repr);
        match self {
            Class::NotANumber => {
                value.clone().float_compare(FloatCompareOp::Unordered, value.clone())
            }
            Class::Infinite => magnitude().float_compare(FloatCompareOp::Eq, infinity),
            Class::Normal => {
                smallest_normal.float_compare(FloatCompareOp::Le, magnitude()).and(is_finite(value))
            }
            Class::Subnormal => magnitude()
                .float_compare(FloatCompareOp::Lt, smallest_normal)
                .and(value.clone().convert(Repr::TRUTH)),
        }
    }
}

/// The smallest normal number, and infinity.
fn limits(repr: Repr) -> (Expr, Expr) {
    let (smallest, infinity) = match repr {
        Repr::Float(Format::Single) => {
            (f32::MIN_POSITIVE.to_bits().into(), f32::INFINITY.to_bits().into())
        }
        Repr::Float(Format::Double) => {
            (f64::MIN_POSITIVE.to_bits().into(), f64::INFINITY.to_bits().into())
        }
        _ => (0x0001_8000 << 48, 0x7fff_8000 << 48),
    };
    (repr.constant(smallest), repr.constant(infinity))
}

/// Picks one of five answers: one for each class, and one for zero.
pub fn by_class(value: &Expr, mut answers: Vec<Expr>) -> Expr {
    let zero = answers.pop().expect("there are five answers");
    let classes = [Class::NotANumber, Class::Infinite, Class::Normal, Class::Subnormal];
    classes
        .into_iter()
        .zip(answers)
        .rfold(zero, |otherwise, (class, answer)| class.contains(value).choose(answer, otherwise))
}

pub fn is_finite(value: &Expr) -> Expr {
    value
        .clone()
        .float_unary(FloatUnaryOp::Abs)
        .float_compare(FloatCompareOp::Lt, limits(value.repr).1)
}

/// 1 or -1 for an infinity, and else 0.
pub fn infinite_sign(value: &Expr) -> Expr {
    let sign = sign_bit(value.clone()).choose(Repr::INT.constant(u128::MAX), Repr::INT.constant(1));
    Class::Infinite.contains(value).choose(sign, Repr::INT.constant(0))
}

fn encoding(value: Expr) -> Expr {
    let width = value.repr.width().expect("it is a float");
    value.reinterpret(Repr::signed(width))
}

pub fn sign_bit(value: Expr) -> Expr {
    encoding(value).compare_with(CompareOp::SLt, 0)
}

/// `copysign`.
pub fn with_sign_of(magnitude: Expr, sign: Expr) -> Expr {
    let repr = magnitude.repr;
    let sign = encoding(sign).binary_with(BinaryOp::And, 1 << (repr.size() * 8 - 1));
    encoding(magnitude.float_unary(FloatUnaryOp::Abs)).binary(BinaryOp::Or, sign).reinterpret(repr)
}
