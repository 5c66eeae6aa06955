//! Products of variables. Each is a variable of its own, tied to its factors by linear facts that
//! are always true.
//!
//! That is enough for `row * width + column < height * width`, which takes SAT hours.

use super::linear::{Attempt, Formula, Linear, Variable, at_least, at_most, multiply_add};
use super::problem::Problem;

const MAX_PRODUCTS: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Product {
    factors: [Variable; 2],
    variable: Variable,
}

impl Problem {
    /// `None` if that takes too many products.
    pub fn multiply(&mut self, a: &Linear, b: &Linear) -> Attempt<Option<Linear>> {
        let mut result = b.times(a.constant)?;
        for &(x, outer) in &a.coefficients {
            result = result.plus(multiply_add(outer, b.constant, 0)?, &Linear::variable(x))?;
            for &(y, inner) in &b.coefficients {
                let Some(product) = self.product([x.min(y), x.max(y)])? else { return Ok(None) };
                result = result.plus(multiply_add(outer, inner, 0)?, &Linear::variable(product))?;
            }
        }
        Ok(Some(result))
    }

    fn product(&mut self, factors: [Variable; 2]) -> Attempt<Option<Variable>> {
        if let Some(known) = self.products.iter().find(|known| known.factors == factors) {
            return Ok(Some(known.variable));
        }
        let [(x_low, x_high), (y_low, y_high)] = factors.map(|factor| self.simplex.bounds(factor));
        let is_small =
            [x_low, x_high, y_low, y_high].iter().all(|end| end.unsigned_abs() <= 1 << 32);
        if self.products.len() == MAX_PRODUCTS || !is_small {
            return Ok(None);
        }
        let corners = [
            (x_low, y_low, true),
            (x_high, y_high, true),
            (x_low, y_high, false),
            (x_high, y_low, false),
        ];
        let [low, high] = [i128::min, i128::max].map(|pick| {
            corners.iter().map(|corner| corner.0 * corner.1).reduce(pick).expect("there are four")
        });
        let low = if factors[0] == factors[1] { low.max(0) } else { low };
        let [x, y] = factors.map(Linear::variable);
        let start = multiply_add(self.start(&x)?, self.start(&y)?, 0)?;
        let product = Product { factors, variable: self.simplex.variable((low, high), start) };
        // The sign of (x - p) * (y - q) is known at each corner (p, q). Far corners only make the
        // numbers large.
        for (p, q, is_natural) in
            corners.into_iter().filter(|corner| corner.0.abs().max(corner.1.abs()) < 1 << 20)
        {
            let area = Linear::variable(product.variable)
                .plus(-q, &x)?
                .plus(-p, &y)?
                .plus(p * q, &Linear::constant(1))?;
            self.require_within(&area, if is_natural { at_least(0) } else { at_most(0) })?;
        }
        for other in self.products.clone() {
            self.order(product, other)?;
        }
        self.products.push(product);
        Ok(Some(product.variable))
    }

    /// With a common factor `n >= 0`: if `x < y`, then `x * n + n <= y * n`.
    fn order(&mut self, first: Product, second: Product) -> Attempt<()> {
        let turns = |Product { factors: [x, y], .. }| [(x, y), (y, x)];
        let mut pairs =
            turns(first).into_iter().flat_map(|own| turns(second).map(|other| (own, other)));
        let Some(((common, x), (_, y))) =
            pairs.find(|(own, other)| own.0 == other.0 && self.simplex.bounds(own.0).0 >= 0)
        else {
            return Ok(());
        };
        let factors = Linear::variable(x).minus(&Linear::variable(y))?;
        let products =
            Linear::variable(first.variable).minus(&Linear::variable(second.variable))?;
        let mut cases = Vec::new();
        for (sign, gap, excess) in
            [(-1, at_most(-1), at_most(0)), (0, (0, 0), (0, 0)), (1, at_least(1), at_least(0))]
        {
            let beyond = products.plus(-sign, &Linear::variable(common))?;
            cases.push(Formula::All(vec![
                self.within(&factors, gap)?,
                self.within(&beyond, excess)?,
            ]));
        }
        self.require(Formula::Any(cases))
    }
}
