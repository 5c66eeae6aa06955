//! The functions of `math.h` that the host computes, with the range of each.

pub struct Mathematical {
    pub name: &'static str,
    pub arity: usize,
    pub double: fn(f64, f64, f64) -> f64,
    pub single: fn(f32, f32, f32) -> f32,
    /// Holds every result but NaN.
    pub range: (f64, f64),
    /// Whether the result is a number for every finite argument.
    pub is_total: bool,
}

const ALL: (f64, f64) = (f64::NEG_INFINITY, f64::INFINITY);
const POSITIVE: (f64, f64) = (0.0, f64::INFINITY);
const UNIT: (f64, f64) = (-1.0, 1.0);

macro_rules! functions {
    ($(
        $name:literal $arity:literal $range:expr, $is_total:literal,
        $double:expr $(, $single:expr)?;
    )*) => {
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

pub const FUNCTIONS: &[Mathematical] = functions! {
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

/// The factorials that a `double` holds are exact, as glibc's are.
fn gamma(x: f64) -> f64 {
    if x.fract() == 0.0 && (1.0..=23.0).contains(&x) {
        (1..x as u32).map(f64::from).product()
    } else {
        libm::tgamma(x)
    }
}
