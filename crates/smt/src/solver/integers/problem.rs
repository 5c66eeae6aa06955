//! A problem under construction: bounds on linear expressions, each distinct sum a variable of the
//! simplex.

use rustc_hash::FxHashMap;

use super::linear::{
    Attempt, Coefficients, Formula, Linear, Span, UNBOUNDED, Variable, common_divisor, multiply_add,
};
use super::products::Product;
use super::simplex::Simplex;

pub(super) struct Problem {
    pub simplex: Simplex,
    pub products: Vec<Product>,
    sums: FxHashMap<Coefficients, Variable>,
    /// What must hold besides the simplex's bounds.
    required: Vec<Formula>,
}

/// The sum without its common factor and with a positive start, and that factor.
fn normalize(sum: &Coefficients) -> (Coefficients, i128) {
    let factor = common_divisor(0, sum) * sum[0].1.signum();
    let divide = |coefficient: i128| {
        if factor.abs() == 1 { coefficient * factor } else { coefficient / factor }
    };
    (sum.iter().map(|&(variable, coefficient)| (variable, divide(coefficient))).collect(), factor)
}

/// The whole numbers `x` for which `factor * x + constant` is within the span.
pub(super) fn solve((low, high): Span, factor: i128, constant: i128) -> Span {
    let [low, high] =
        [low, high].map(|end| (end != i128::MIN && end != i128::MAX).then(|| end - constant));
    let (low, high) =
        if factor > 0 { (low, high) } else { (high.map(|end| -end), low.map(|end| -end)) };
    let floor =
        |value: i128| if factor.abs() == 1 { value } else { value.div_euclid(factor.abs()) };
    (low.map_or(i128::MIN, |low| -floor(-low)), high.map_or(i128::MAX, floor))
}

impl Problem {
    pub fn new(budget: u64) -> Problem {
        Problem {
            simplex: Simplex::new(budget),
            products: Vec::new(),
            sums: FxHashMap::default(),
            required: Vec::new(),
        }
    }

    pub fn variable(&mut self, bounds: Span, start: i128) -> Linear {
        Linear::variable(self.simplex.variable(bounds, start))
    }

    /// The expression's value where the search will start.
    pub fn start(&self, linear: &Linear) -> Attempt<i128> {
        Ok(self.simplex.total(&linear.coefficients)? + linear.constant)
    }

    pub fn within(&mut self, linear: &Linear, span: Span) -> Attempt<Formula> {
        if let Some(value) = linear.as_constant() {
            return Ok(Formula::constant(span.0 <= value && value <= span.1));
        }
        let (sum, factor) = normalize(&linear.coefficients);
        let span = solve(span, factor, linear.constant);
        let variable = match sum[..] {
            _ if span.0 > span.1 => return Ok(Formula::constant(false)),
            [(variable, _)] => variable,
            _ if let Some(&variable) = self.sums.get(&sum) => variable,
            _ => {
                let variable = self.simplex.define(sum.clone())?;
                self.sums.insert(sum, variable);
                variable
            }
        };
        Ok(Formula::Within(variable, span))
    }

    /// Plain bounds take effect at once, so that `span` can use them.
    pub fn require(&mut self, formula: Formula) -> Attempt<()> {
        match formula {
            Formula::Within(variable, span) if self.simplex.bound(variable, span, 0)?.is_none() => {
            }
            Formula::All(parts) => parts.into_iter().try_for_each(|part| self.require(part))?,
            other => self.required.push(other),
        }
        Ok(())
    }

    pub fn require_within(&mut self, linear: &Linear, span: Span) -> Attempt<()> {
        let formula = self.within(linear, span)?;
        self.require(formula)
    }

    /// Bounds on the expression that follow from those of its variables, or were required of it.
    pub fn span(&mut self, linear: &Linear) -> Attempt<Span> {
        self.simplex.spend(2 * linear.coefficients.len())?;
        let mut span = (linear.constant, linear.constant);
        for &(variable, factor) in &linear.coefficients {
            let (low, high) = self.simplex.bounds(variable);
            let (low, high) = if factor > 0 { (low, high) } else { (high, low) };
            span = (multiply_add(factor, low, span.0)?, multiply_add(factor, high, span.1)?);
        }
        if linear.coefficients.len() > 1 {
            let (sum, factor) = normalize(&linear.coefficients);
            let (low, high) =
                self.sums.get(&sum).map_or(UNBOUNDED, |&variable| self.simplex.bounds(variable));
            let (low, high) = if factor > 0 { (low, high) } else { (high, low) };
            let [low, high] =
                [low, high].map(|end| multiply_add(factor, end, linear.constant).ok());
            span = (
                low.map_or(span.0, |low| low.max(span.0)),
                high.map_or(span.1, |high| high.min(span.1)),
            );
        }
        Ok(span)
    }

    pub fn is_satisfiable(&mut self) -> Attempt<bool> {
        self.simplex.satisfy(&Formula::All(std::mem::take(&mut self.required)))
    }
}
