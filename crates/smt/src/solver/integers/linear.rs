//! Linear expressions over integer variables, and formulas of bounds on those variables.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// A number became too large, or the work too much.
pub(super) struct Undecided;

pub(super) type Attempt<T> = Result<T, Undecided>;

pub(super) type Variable = usize;

/// Coefficients, none of them zero, by ascending variable.
pub(super) type Coefficients = SmallVec<[(Variable, i128); 2]>;

/// `a * b + c`, leaving room for the steps of one that strict bounds take.
pub(super) fn multiply_add(a: i128, b: i128, c: i128) -> Attempt<i128> {
    // Checked multiplication of 128 bits is slow, and seldom needed.
    let fits = |value: i128| i64::try_from(value).is_ok();
    let product = if fits(a) && fits(b) { Some(a.wrapping_mul(b)) } else { a.checked_mul(b) };
    product
        .and_then(|product| product.checked_add(c))
        .filter(|sum| sum.unsigned_abs() < 1 << 125)
        .ok_or(Undecided)
}

/// The greatest common divisor of `first` and the coefficients.
pub(super) fn common_divisor(first: i128, coefficients: &Coefficients) -> i128 {
    coefficients.iter().fold(first.abs(), |divisor, &(_, coefficient)| {
        let (mut a, mut b) = (divisor, coefficient.abs());
        while a != 1 && b != 0 {
            (a, b) = (b, a % b);
        }
        a
    })
}

/// `x * a + y * b`.
pub(super) fn combine(
    x: i128,
    mut a: &[(Variable, i128)],
    y: i128,
    mut b: &[(Variable, i128)],
) -> Attempt<Coefficients> {
    let mut sum = Coefficients::with_capacity(a.len() + b.len());
    loop {
        let order = match (a.first(), b.first()) {
            (None, None) => return Ok(sum),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (Some(a), Some(b)) => a.0.cmp(&b.0),
        };
        let (mut variable, mut total) = (0, 0);
        if order.is_le() {
            (variable, total, a) = (a[0].0, multiply_add(x, a[0].1, 0)?, &a[1..]);
        }
        if order.is_ge() {
            (variable, total, b) = (b[0].0, multiply_add(y, b[0].1, total)?, &b[1..]);
        }
        if total != 0 {
            sum.push((variable, total));
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Linear {
    pub coefficients: Coefficients,
    pub constant: i128,
}

impl Linear {
    pub fn constant(constant: i128) -> Linear {
        Linear { coefficients: Coefficients::new(), constant }
    }

    pub fn variable(variable: Variable) -> Linear {
        Linear { coefficients: smallvec::smallvec![(variable, 1)], constant: 0 }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.coefficients.is_empty().then_some(self.constant)
    }

    /// `self + factor * other`.
    pub fn plus(&self, factor: i128, other: &Linear) -> Attempt<Linear> {
        let coefficients = combine(1, &self.coefficients, factor, &other.coefficients)?;
        Ok(Linear { coefficients, constant: multiply_add(factor, other.constant, self.constant)? })
    }

    pub fn minus(&self, other: &Linear) -> Attempt<Linear> {
        self.plus(-1, other)
    }

    pub fn times(&self, factor: i128) -> Attempt<Linear> {
        Linear::default().plus(factor, self)
    }
}

/// Inclusive bounds. Either may be the extreme of its type, which stands for none.
pub(super) type Span = (i128, i128);

pub(super) const UNBOUNDED: Span = (i128::MIN, i128::MAX);

pub(super) fn at_most(bound: i128) -> Span {
    (i128::MIN, bound)
}

pub(super) fn at_least(bound: i128) -> Span {
    (bound, i128::MAX)
}

#[derive(Clone)]
pub(super) enum Formula {
    Within(Variable, Span),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

impl Formula {
    pub fn constant(holds: bool) -> Formula {
        if holds { Formula::All(Vec::new()) } else { Formula::Any(Vec::new()) }
    }
}
