//! The functions whose last bit `libm` rounds differently from `StrictMath`, which is specified as
//! fdlibm's algorithms.
//!
//! JDK 17 has them only as native code. The order of every operation matters. Thresholds are on a
//! number's high word.

#![expect(clippy::match_overlapping_arm, reason = "thresholds are tried in rising order")]

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LOG10_E};

const SINE: [f64; 6] = [
    -0.16666666666666632,
    0.00833333333332249,
    -0.0001984126982985795,
    2.7557313707070068e-06,
    -2.5050760253406863e-08,
    1.58969099521155e-10,
];
const COSINE: [f64; 6] = [
    0.0416666666666666,
    -0.001388888888887411,
    2.480158728947673e-05,
    -2.7557314351390663e-07,
    2.087572321298175e-09,
    -1.1359647557788195e-11,
];
const LOGARITHM: [f64; 7] = [
    0.6666666666666735,
    0.3999999999940942,
    0.2857142874366239,
    0.22222198432149784,
    0.1818357216161805,
    0.15313837699209373,
    0.14798198605116586,
];
/// Each is a head with few bits, so that its multiples are exact, and the tail that is left.
const LN_2: (f64, f64) = (0.6931471803691238, 1.9082149292705877e-10);
const LOG10_2: (f64, f64) = (0.30102999566361177, 3.694239077158931e-13);
const HALF_PI: [(f64, f64); 3] = [
    (1.5707963267341256, 6.077100506506192e-11),
    (6.077100506303966e-11, 2.0222662487959506e-21),
    (2.0222662487111665e-21, 8.4784276603689e-32),
];
/// The fraction of 2/π, after a word of zeros.
const TWO_OVER_PI: [u64; 21] = [
    0,
    0xA2F9836E4E441529,
    0xFC2757D1F534DDC0,
    0xDB6295993C439041,
    0xFE5163ABDEBBC561,
    0xB7246E3A424DD2E0,
    0x06492EEA09D1921C,
    0xFE1DEB1CB129A73E,
    0xE88235F52EBB4484,
    0xE99C7026B45F7E41,
    0x3991D639835339F4,
    0x9C845F8BBDF9283B,
    0x1FF897FFDE05980F,
    0xEF2F118B5A0A6D1F,
    0x6D367ECF27CB09B7,
    0x4F463F669E5FEA2D,
    0x7527BAC7EBE5F17B,
    0x3D0739F78A5292EA,
    0x6BFB5FB11F8D5D08,
    0x56033046FC7B6BAB,
    0xF0CFBC209AF4361D,
];
/// π/2 times 2^127.
const HALF_PI_BITS: u128 = 0xC90FDAA22168C234C4C6628B80DC1CD1;
const DIGIT: u128 = 0xFF_FFFF;
const ONE: i32 = 0x3FF0_0000;
const FRACTION: i32 = 0x000F_FFFF;

/// The high word of the magnitude.
fn high(x: f64) -> i32 {
    (x.abs().to_bits() >> 32) as i32
}

fn with_high(x: f64, high: i32) -> f64 {
    f64::from_bits((high as u64) << 32 | x.to_bits() & u64::from(u32::MAX))
}

fn horner<'a>(z: f64, coefficients: impl DoubleEndedIterator<Item = &'a f64>) -> f64 {
    coefficients.rev().copied().reduce(|sum, coefficient| coefficient + z * sum).unwrap_or_default()
}

pub(super) fn sin(x: f64) -> f64 {
    if x.is_sign_negative() { -sine_after_turns(-x, 0) } else { sine_after_turns(x, 0) }
}

pub(super) fn cos(x: f64) -> f64 {
    sine_after_turns(x.abs(), 1)
}

/// The sine of `x`, which is not negative, plus some quarter turns.
fn sine_after_turns(x: f64, quarters: u32) -> f64 {
    if !x.is_finite() {
        return f64::NAN;
    }
    let (turns, head, tail) = match high(x) {
        ..=0x3FE9_21FB => (0, x, None),
        ..=0x4139_21FB => reduce_near(x),
        _ => reduce_far(x),
    };
    let turns = turns + quarters;
    let value = if turns.is_multiple_of(2) {
        sine_kernel(head, tail)
    } else {
        cosine_kernel(head, tail.unwrap_or(0.0))
    };
    if turns & 2 == 0 { value } else { -value }
}

fn sine_kernel(x: f64, tail: Option<f64>) -> f64 {
    let z = x * x;
    let (v, r) = (z * x, horner(z, SINE[1..].iter()));
    match tail {
        _ if high(x) < 0x3E40_0000 => x,
        None => x + v * (SINE[0] + z * r),
        Some(y) => x - ((z * (0.5 * y - v * r) - y) - v * SINE[0]),
    }
}

fn cosine_kernel(x: f64, y: f64) -> f64 {
    let z = x * x;
    let r = z * horner(z, COSINE.iter());
    let quarter = match high(x) {
        ..0x3E40_0000 => return 1.0,
        ..0x3FD3_3333 => 0.0,
        word @ ..=0x3FE9_0000 => with_high(0.0, word - 0x0020_0000),
        _ => 0.28125,
    };
    (1.0 - quarter) - ((0.5 * z - quarter) - (z * r - x * y))
}

/// Subtracts a multiple of π/2 piece by piece, and takes another piece while too many bits cancel.
fn reduce_near(x: f64) -> (u32, f64, Option<f64>) {
    let turns = if high(x) < 0x4002_D97C { 1 } else { (x * FRAC_2_PI + 0.5) as u32 };
    let n = f64::from(turns);
    let (mut r, mut w) = (x - n * HALF_PI[0].0, n * HALF_PI[0].1);
    let may_cancel = turns >= 32 || high(x) == high(n * FRAC_PI_2);
    if turns == 1 && may_cancel {
        (r, w) = (r - HALF_PI[1].0, HALF_PI[1].1);
    } else if may_cancel {
        for ((head, tail), tolerated) in HALF_PI[1..].iter().zip([16, 49]) {
            if (high(x) >> 20) - (high(r - w) >> 20) <= tolerated {
                break;
            }
            let (before, piece) = (r, n * head);
            r = before - piece;
            w = n * tail - ((before - r) - piece);
        }
    }
    (turns, r - w, Some((r - (r - w)) - w))
}

/// Payne and Hanek: multiplies, in digits of 24 bits, by just that part of 2/π which reaches the
/// quadrant and the fraction. It takes more digits while the leading ones cancel.
fn reduce_far(x: f64) -> (u32, f64, Option<f64>) {
    let (mantissa, exponent) =
        (u128::from(x.to_bits() & u64::MAX >> 12 | 1 << 52) << 19, (high(x) >> 20) - 1046);
    let skipped = ((exponent - 3) / 24).max(0);
    // The digit at index `i` has the weight 2^(scale - 24 i).
    let (scale, mut terms) = (exponent - 24 * skipped, 4);
    let (turns, sign, digits) = loop {
        let (mut digits, mut carry) = (vec![0; terms + 2], 0);
        for index in (0..=terms).rev() {
            let product = |at: i32| {
                (mantissa >> (48 - 24 * at) & DIGIT) * two_over_pi(skipped + index as i32 - at)
            };
            carry += (0..3).map(product).sum::<u128>();
            (digits[index + 1], carry) = (carry & DIGIT, carry >> 24);
        }
        digits[0] = carry & DIGIT;
        let halves = (carry << 48 | digits[1] << 24 | digits[2]) >> (47 - scale);
        let mut borrow = 1;
        for (index, digit) in digits.iter_mut().enumerate().rev() {
            if halves & 1 == 1 {
                *digit = (*digit ^ DIGIT) + borrow;
                borrow = *digit >> 24;
            }
            *digit &= (1 << (24 * index as i32 - scale).clamp(0, 24)) - 1;
        }
        let zeros = digits.iter().take_while(|digit| **digit == 0).count();
        if zeros + 2 < terms {
            break (
                halves.div_ceil(2) as u32 & 3,
                if halves & 1 == 1 { -1.0 } else { 1.0 },
                digits,
            );
        }
        terms = zeros + 3;
    };
    let weighted = |digit: u128, index: usize, scale: i32| {
        libm::scalbn(digit as f64, scale - 24 * index as i32)
    };
    let fraction: Vec<_> = (0..digits.len())
        .map(|at| weighted(digits[at], at, scale))
        .skip_while(|d| *d == 0.0)
        .collect();
    let half_pi = |index: usize| weighted(HALF_PI_BITS >> (104 - 24 * index) & DIGIT, index, -23);
    let product =
        |place: usize| (0..=place.min(4)).map(|at| half_pi(at) * fraction[place - at]).sum::<f64>();
    let head: f64 = (0..fraction.len()).rev().map(product).sum();
    let tail = (1..fraction.len()).map(product).fold(product(0) - head, |sum, term| sum + term);
    (turns, sign * head, Some(sign * tail))
}

/// A digit of the fraction, from index -2 on.
fn two_over_pi(index: i32) -> u128 {
    let bit = (64 + 24 * index) as usize;
    let pair = u128::from(TWO_OVER_PI[bit / 64]) << 64 | u128::from(TWO_OVER_PI[bit / 64 + 1]);
    pair >> (104 - bit % 64) & DIGIT
}

pub(super) fn atan2(y: f64, x: f64) -> f64 {
    let is_steep = x < 0.0 && y.is_finite() && (high(y) - high(x)) >> 20 > 60;
    if is_steep { FRAC_PI_2.next_up().copysign(y) } else { libm::atan2(y, x) }
}

/// The exponent of a positive number, and the number made normal.
fn normalised(x: f64) -> (i32, f64) {
    let (bias, x) = if x.is_normal() { (1023, x) } else { (1023 + 54, x * (1u64 << 54) as f64) };
    ((high(x) >> 20) - bias, x)
}

fn is_positive_and_finite(x: f64) -> bool {
    x > 0.0 && x.is_finite()
}

pub(super) fn log(x: f64) -> f64 {
    if !is_positive_and_finite(x) {
        return libm::log(x);
    }
    let (exponent, x) = normalised(x);
    let word = high(x) & FRACTION;
    let carry = (word + 0x95F64) & 0x10_0000;
    let (k, f) = (f64::from(exponent + (carry >> 20)), with_high(x, word | (carry ^ ONE)) - 1.0);
    if FRACTION & (2 + word) < 3 {
        let r = f * f * (0.5 - 1.0 / 3.0 * f);
        return k * LN_2.0 - ((r - k * LN_2.1) - f);
    }
    let s = f / (2.0 + f);
    let (z, w) = (s * s, s * s * (s * s));
    let r = z * horner(w, LOGARITHM.iter().step_by(2))
        + w * horner(w, LOGARITHM[1..].iter().step_by(2));
    if (word - 0x6147A) | (0x6B851 - word) > 0 {
        let half_square = 0.5 * f * f;
        k * LN_2.0 - ((half_square - (s * (half_square + r) + k * LN_2.1)) - f)
    } else {
        k * LN_2.0 - ((s * (f - r) - k * LN_2.1) - f)
    }
}

pub(super) fn log10(x: f64) -> f64 {
    if !is_positive_and_finite(x) {
        return libm::log(x);
    }
    let (exponent, x) = normalised(x);
    let below_one = i32::from(exponent < 0);
    let k = f64::from(exponent + below_one);
    k * LOG10_2.1
        + LOG10_E * log(with_high(x, high(x) & FRACTION | (0x3FF - below_one) << 20))
        + k * LOG10_2.0
}

pub(super) fn log1p(x: f64) -> f64 {
    if !is_positive_and_finite(1.0 + x) {
        return libm::log(1.0 + x);
    }
    if high(x) < 0x3E20_0000 {
        return if high(x) < 0x3C90_0000 { x } else { x - x * x * 0.5 };
    }
    let (mut k, mut f, mut correction, mut is_near_power) = (0, x, 0.0, false);
    if high(x) >= if x > 0.0 { 0x3FDA_827A } else { 0x3FD2_BEC4 } {
        let u = if high(x) < 0x4340_0000 { 1.0 + x } else { x };
        k = (high(u) >> 20) - 1023;
        if high(x) < 0x4340_0000 {
            correction = if k > 0 { 1.0 - (u - x) } else { x - (u - 1.0) } / u;
        }
        let word = high(u) & FRACTION;
        let halves = word >= 0x6A09E;
        k += i32::from(halves);
        f = with_high(u, word | if halves { 0x3FE0_0000 } else { ONE }) - 1.0;
        is_near_power = if halves { (0x10_0000 - word) >> 2 == 0 } else { word == 0 };
    }
    let (k, half_square) = (f64::from(k), 0.5 * f * f);
    let tail = if k == 0.0 { 0.0 } else { k * LN_2.1 + correction };
    if is_near_power {
        return k * LN_2.0 - ((half_square * (1.0 - 2.0 / 3.0 * f) - tail) - f);
    }
    let s = f / (2.0 + f);
    let r = s * s * horner(s * s, LOGARITHM.iter());
    k * LN_2.0 - ((half_square - (s * (half_square + r) + tail)) - f)
}

/// Half of e^|x|, where that is all that is left of `sinh` and `cosh`.
fn half_exponential(x: f64) -> f64 {
    if high(x) < 0x4086_2E42 {
        return 0.5 * libm::exp(x.abs());
    }
    let root = libm::exp(0.5 * x.abs());
    0.5 * root * root
}

pub(super) fn sinh(x: f64) -> f64 {
    let t = libm::expm1(x.abs());
    let magnitude = match high(x) {
        ..0x3E30_0000 => x,
        ..ONE => 0.5 * (2.0 * t - t * t / (t + 1.0)),
        ..0x4036_0000 => 0.5 * (t + t / (t + 1.0)),
        _ => half_exponential(x),
    };
    magnitude.copysign(x)
}

pub(super) fn cosh(x: f64) -> f64 {
    match high(x) {
        ..0x3FD6_2E43 => {
            let t = libm::expm1(x.abs());
            1.0 + (t * t) / ((1.0 + t) + (1.0 + t))
        }
        ..0x4036_0000 => 0.5 * libm::exp(x.abs()) + 0.5 / libm::exp(x.abs()),
        _ => half_exponential(x),
    }
}

pub(super) fn tanh(x: f64) -> f64 {
    let magnitude = match high(x) {
        _ if x.is_nan() => x,
        ..0x3C80_0000 => x * (1.0 + x),
        ..ONE => {
            let t = libm::expm1(-2.0 * x.abs());
            -t / (t + 2.0)
        }
        ..0x4036_0000 => 1.0 - 2.0 / (libm::expm1(2.0 * x.abs()) + 2.0),
        _ => 1.0,
    };
    magnitude.copysign(x)
}
