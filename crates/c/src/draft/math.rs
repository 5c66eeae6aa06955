//! Calls to `math.h`. What IEEE 754 defines exactly is expanded into operators, and the rest
//! becomes a call to a model.

use super::{Draft, intrinsic::Arguments};
use crate::{
    build::Architecture,
    ids::Native,
    library::FUNCTIONS,
    tree::{Class, Expr, Repr, floats},
};
use allpaths_ir::{FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format, Width};

const EDOM: u128 = 33;
const ERANGE: u128 = 34;

impl Draft<'_> {
    pub(super) fn mathematics(
        &mut self,
        name: &str,
        given: &mut Arguments,
        steps: &mut Vec<Expr>,
    ) -> Option<Expr> {
        let name = name.trim_start_matches("__");
        // These take any floating type under one name.
        let own_format = match given.repr(0) {
            Some(Repr::Float(format)) if matches!(name, "isnan" | "isinf" | "signbit") => format,
            _ => Format::Double,
        };
        // The library's own `long double` is the x87's where the target's has 128 bits.
        let long_double = if self.linker.target.architecture == Architecture::Arm {
            Format::Double
        } else {
            Format::Extended
        };
        let spellings = [
            (Some(name), own_format),
            (name.strip_suffix('f'), Format::Single),
            (name.strip_suffix('l'), long_double),
        ];
        spellings.into_iter().find_map(|(name, format)| {
            self.exact(name?, Repr::Float(format), given, steps)
                .or_else(|| self.with_errno(name?, format, given, steps))
        })
    }

    fn exact(
        &mut self,
        name: &str,
        repr: Repr,
        given: &mut Arguments,
        steps: &mut Vec<Expr>,
    ) -> Option<Expr> {
        let (long, long_long) = (Repr::signed(self.linker.pointer_width), Repr::signed(Width::W64));
        let (op, result) = match name {
            "fabs" => (FloatUnaryOp::Abs, repr),
            "floor" => (FloatUnaryOp::Floor, repr),
            "ceil" => (FloatUnaryOp::Ceil, repr),
            "trunc" => (FloatUnaryOp::Trunc, repr),
            "round" => (FloatUnaryOp::RoundAway, repr),
            "rint" | "nearbyint" => (FloatUnaryOp::RoundEven, repr),
            "lround" => (FloatUnaryOp::RoundAway, long),
            "llround" => (FloatUnaryOp::RoundAway, long_long),
            "lrint" => (FloatUnaryOp::RoundEven, long),
            "llrint" => (FloatUnaryOp::RoundEven, long_long),
            "copysign" | "fmax" | "fmin" => {
                let [x, y] = self.arguments(given, steps, [repr, repr]);
                return Some(of_two(name, x, y));
            }
            "isnan" | "isinf" | "finite" | "signbit" | "fpclassify" => {
                let [x] = self.arguments(given, steps, [repr]);
                return Some(match name {
                    "isnan" => Class::NotANumber.contains(&x),
                    "isinf" => floats::infinite_sign(&x),
                    "finite" => floats::is_finite(&x),
                    "signbit" => floats::sign_bit(x),
                    _ => floats::by_class(
                        &x,
                        [0, 1, 4, 3, 2].map(|class| Repr::INT.constant(class)).into(),
                    ),
                });
            }
            _ => return None,
        };
        let rounded = given.take(0, repr).float_unary(op);
        let Repr::Int { width, .. } = result else { return Some(rounded) };
        // What does not fit gives the least integer, as the processor's conversion does.
        let (rounded, least) = (self.keep(steps, rounded), 1 << (width.bits() - 1));
        let bound = Repr::unsigned(width).constant(least).convert(repr);
        let fits =
            rounded.clone().float_unary(FloatUnaryOp::Abs).float_compare(FloatCompareOp::Lt, bound);
        Some(fits.choose(rounded.convert(result), result.constant(least)))
    }

    /// A function that can have a domain error or a range error (C17 7.12.1).
    fn with_errno(
        &mut self,
        name: &str,
        format: Format,
        given: &mut Arguments,
        steps: &mut Vec<Expr>,
    ) -> Option<Expr> {
        let repr = Repr::Float(format);
        let name = if matches!(name, "scalbn" | "scalbln") { "ldexp" } else { name };
        let function = FUNCTIONS
            .iter()
            .position(|function| function.name == name)
            .filter(|_| format != Format::Extended);
        let arity = match name {
            "sqrt" => 1,
            "fmod" => 2,
            _ => FUNCTIONS[function?].arity,
        };
        let mut operands: Vec<Expr> =
            (0..arity).rev().map(|index| self.share(steps, given.take(index, repr))).collect();
        operands.reverse();
        let result = match function {
            Some(function) => {
                self.native(Native::Mathematical(function, format), operands.clone(), repr)
            }
            None if arity == 1 => operands[0].clone().float_unary(FloatUnaryOp::Sqrt),
            None => operands[0].clone().float_binary(FloatBinaryOp::Rem, operands[1].clone()),
        };
        let Some(errno) = self.errno().filter(|_| name != "fma") else { return Some(result) };
        let result = self.keep(steps, result);
        let all = |test: fn(&Expr) -> Expr| {
            operands.iter().map(test).reduce(Expr::and).expect("there is an operand")
        };
        let is_outside_domain = Class::NotANumber
            .contains(&result)
            .and(all(|x| Class::NotANumber.contains(x).negated()));
        let mut is_extreme = Class::Infinite.contains(&result);
        if matches!(name, "atan2" | "erfc" | "exp" | "exp2" | "ldexp" | "pow" | "tgamma") {
            let underflows = result
                .clone()
                .convert(Repr::TRUTH)
                .negated()
                .and(operands[0].clone().convert(Repr::TRUTH));
            is_extreme = is_extreme.or(underflows);
        }
        let is_outside_range = is_extreme.and(all(floats::is_finite));
        for (fails, code) in [(is_outside_domain, EDOM), (is_outside_range, ERANGE)] {
            steps.push(fails.then(errno.clone().store(Repr::INT.constant(code))));
        }
        Some(result)
    }
}

fn of_two(name: &str, x: Expr, y: Expr) -> Expr {
    let is_less = |a: &Expr, b: &Expr| a.clone().float_compare(FloatCompareOp::Lt, b.clone());
    match name {
        "fmax" => is_less(&x, &y).or(Class::NotANumber.contains(&x)).choose(y, x),
        "fmin" => is_less(&y, &x).or(Class::NotANumber.contains(&x)).choose(y, x),
        _ => floats::with_sign_of(x, y),
    }
}
