//! `math.h`.
//!
//! What IEEE 754 defines exactly is expanded into operators. The other functions are the host's for
//! a known argument, and for a symbol an opaque term of which only the range is known.

use super::{
    Native,
    floats::{self, Class},
    intrinsic::Arguments,
};
use crate::build::Architecture;
use crate::{
    program::Program,
    tree::{Draft, Expr, Repr},
};
use allpaths_ir::{BinaryOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Format, Value, Width};
use allpaths_machine::{Machine, Step};

const EDOM: u128 = 33;
const ERANGE: u128 = 34;

struct Mathematical {
    name: &'static str,
    arity: usize,
    double: fn(f64, f64, f64) -> f64,
    single: fn(f32, f32, f32) -> f32,
    /// Holds every result but NaN.
    range: (f64, f64),
    /// Whether the result is a number for every finite argument.
    is_total: bool,
}

const ALL: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
const POSITIVE: (f64, f64) = (0.0, f64::INFINITY);
const UNIT: (f64, f64) = (-1.0, 1.0);

macro_rules! functions {
    ($($name:literal $arity:literal $range:expr, $is_total:literal, $double:expr $(, $single:expr)?;)*) => {
        &[$(Mathematical {
            name: $name,
            arity: $arity,
            range: $range,
            is_total: $is_total,
            double: $double,
            single: functions!(@last $double $(, $single)?),
        }),*]
    };
    (@last $only:expr) => { $only };
    (@last $first:expr, $last:expr) => { $last };
}

const FUNCTIONS: &[Mathematical] = functions! {
    "sin" 1 UNIT, true, |x, _, _| x.sin();
    "cos" 1 UNIT, true, |x, _, _| x.cos();
    "tan" 1 ALL, true, |x, _, _| x.tan();
    "asin" 1 (-1.571, 1.571), false, |x, _, _| x.asin();
    "acos" 1 (0.0, 3.15), false, |x, _, _| x.acos();
    "atan" 1 (-1.571, 1.571), true, |x, _, _| x.atan();
    "atan2" 2 (-3.15, 3.15), true, |y, x, _| y.atan2(x);
    "sinh" 1 ALL, true, |x, _, _| x.sinh();
    "cosh" 1 (1.0, f64::INFINITY), true, |x, _, _| x.cosh();
    "tanh" 1 UNIT, true, |x, _, _| x.tanh();
    "asinh" 1 ALL, true, |x, _, _| libm::asinh(x), |x, _, _| libm::asinhf(x);
    "acosh" 1 POSITIVE, false, |x, _, _| libm::acosh(x), |x, _, _| libm::acoshf(x);
    "atanh" 1 ALL, false, |x, _, _| libm::atanh(x), |x, _, _| libm::atanhf(x);
    "exp" 1 POSITIVE, true, |x, _, _| x.exp();
    "exp2" 1 POSITIVE, true, |x, _, _| x.exp2();
    "expm1" 1 (-1.0, f64::INFINITY), true, |x, _, _| x.exp_m1();
    "log" 1 ALL, false, |x, _, _| x.ln();
    "log2" 1 ALL, false, |x, _, _| x.log2();
    "log10" 1 ALL, false, |x, _, _| x.log10();
    "log1p" 1 ALL, false, |x, _, _| x.ln_1p();
    "pow" 2 ALL, false, |x, y, _| x.powf(y);
    "cbrt" 1 ALL, true, |x, _, _| x.cbrt();
    "hypot" 2 POSITIVE, true, |x, y, _| x.hypot(y);
    "fma" 3 ALL, true, |x, y, z| x.mul_add(y, z);
    "erf" 1 UNIT, true, |x, _, _| libm::erf(x), |x, _, _| libm::erff(x);
    "erfc" 1 (0.0, 2.0), true, |x, _, _| libm::erfc(x), |x, _, _| libm::erfcf(x);
    "tgamma" 1 ALL, false, |x, _, _| gamma(x), |x, _, _| gamma(x.into()) as f32;
    "lgamma" 1 ALL, true, |x, _, _| libm::lgamma(x), |x, _, _| libm::lgammaf(x);
    "remainder" 2 ALL, false, |x, y, _| libm::remainder(x, y), |x, y, _| libm::remainderf(x, y);
    "ldexp" 2 ALL, true, |x, n, _| libm::scalbn(x, n as i32), |x, n, _| libm::scalbnf(x, n as i32);
};

/// These are not computed by the C library's own code, so their last bits may differ from glibc's.
const INEXACT: [&str; 8] = ["acosh", "asinh", "atanh", "cbrt", "erf", "erfc", "lgamma", "tgamma"];
/// More units in the last place than the errors of both computations come to.
const MOST_ERROR: u64 = 32;

/// The factorials that a `double` holds are exact, as glibc's are.
fn gamma(x: f64) -> f64 {
    if x.fract() == 0.0 && (1.0..=23.0).contains(&x) {
        (1..x as u32).map(f64::from).product()
    } else {
        libm::tgamma(x)
    }
}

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

pub(super) fn apply(
    program: &Program,
    machine: &mut Machine,
    function: usize,
    format: Format,
    arguments: &[Value],
) -> Step<Value> {
    let (function, width) = (&FUNCTIONS[function], format.width());
    let encode = |number: f64| {
        Value::int(
            width,
            if format == Format::Single {
                (number as f32).to_bits().into()
            } else {
                number.to_bits()
            },
        )
    };
    if arguments.iter().all(|argument| argument.is_number()) {
        let [x, y, z] =
            [0, 1, 2].map(|index| arguments.get(index).map_or(0, |argument| argument.bits()));
        let single = |bits| f32::from_bits(bits as u32);
        let result = Value::int(
            width,
            match format {
                Format::Single => {
                    (function.single)(single(x), single(y), single(z)).to_bits().into()
                }
                _ => (function.double)(f64::from_bits(x), f64::from_bits(y), f64::from_bits(z))
                    .to_bits(),
            },
        );
        let is_inexact =
            INEXACT.contains(&function.name) && program.policy.checks_all && !machine.is_concrete();
        return if is_inexact {
            near(machine, function.name, format, arguments[0], result)
        } else {
            Ok(result)
        };
    }
    let terms =
        arguments.iter().map(|argument| machine.term(*argument)).collect::<Step<Vec<_>>>()?;
    let result = machine.terms.opaque(function.name, &terms, width);
    let result = machine.value(result);
    let below =
        machine.float_compare(FloatCompareOp::Lt, format, result, encode(function.range.0))?;
    let above =
        machine.float_compare(FloatCompareOp::Lt, format, encode(function.range.1), result)?;
    let mut is_impossible = machine.binary(BinaryOp::Or, below, above)?;
    if function.is_total {
        let mut is_unexplained =
            machine.float_compare(FloatCompareOp::Unordered, format, result, result)?;
        for argument in arguments {
            let magnitude = machine.float_unary(FloatUnaryOp::Abs, format, *argument)?;
            let is_finite = machine.float_compare(
                FloatCompareOp::Lt,
                format,
                magnitude,
                encode(f64::INFINITY),
            )?;
            is_unexplained = machine.binary(BinaryOp::And, is_unexplained, is_finite)?;
        }
        is_impossible = machine.binary(BinaryOp::Or, is_impossible, is_unexplained)?;
    }
    let is_possible = machine.not(is_impossible)?;
    machine.assume(is_possible)?;
    Ok(result)
}

/// Any value that differs from the computed one only in its last bits, and the same one for the
/// same argument.
fn near(
    machine: &mut Machine,
    name: &'static str,
    format: Format,
    argument: Value,
    computed: Value,
) -> Step<Value> {
    let decode = |value: Value| match format {
        Format::Single => f32::from_bits(value.bits() as u32).into(),
        _ => f64::from_bits(value.bits()),
    };
    let (x, result): (f64, f64) = (decode(argument), decode(computed));
    let is_factorial = name == "tgamma"
        && x.fract() == 0.0
        && x <= if format == Format::Single { 14.0 } else { 23.0 };
    let magnitude = computed.bits() & (format.width().mask() >> 1) as u64;
    if magnitude < MOST_ERROR || !result.is_finite() || !x.is_finite() || x == 0.0 || is_factorial {
        return Ok(computed);
    }
    let argument = machine.term(argument)?;
    let error = machine.terms.opaque(name, &[argument], Width::new((2 * MOST_ERROR).ilog2()));
    let error = machine.resize(machine.value(error), format.width(), true)?;
    machine.binary(BinaryOp::Add, computed, error)
}
