//! The simplex method in the form of Dutertre and de Moura: fixed equations, and bounds that come
//! and go.
//!
//! A row gives a multiple of one *basic* variable as a sum of the others. Those others only ever
//! sit at whole numbers, so all arithmetic is exact, in integers.

use super::linear::{
    Attempt, Coefficients, Span, UNBOUNDED, Undecided, Variable, combine, common_divisor,
    multiply_add,
};

/// After this many pivots Bland's rule, which is slower but cannot cycle, picks them.
const GREEDY_PIVOTS: u32 = 50;

/// The case splits that a bound or a conflict follows from, a bit for each.
pub(super) type Reasons = u128;

#[derive(Clone, Copy)]
struct Column {
    bounds: Span,
    /// Of the lower and the upper bound.
    reasons: [Reasons; 2],
    /// Where the variable sits while it is not basic.
    value: i128,
    row: Option<usize>,
}

/// `scale * basic == sum`, whose value is `total`. The scale is positive.
struct Row {
    basic: Variable,
    scale: i128,
    sum: Coefficients,
    total: i128,
}

impl Row {
    fn coefficient(&self, variable: Variable) -> Option<(usize, i128)> {
        let position = self.sum.binary_search_by_key(&variable, |entry| entry.0).ok()?;
        Some((position, self.sum[position].1))
    }

    /// The whole numbers next to the basic variable's value.
    fn value(&self) -> Span {
        if self.scale == 1 {
            return (self.total, self.total);
        }
        let floor = self.total.div_euclid(self.scale);
        (floor, floor + i128::from(floor * self.scale != self.total))
    }
}

pub(super) struct Simplex {
    columns: Vec<Column>,
    rows: Vec<Row>,
    trail: Vec<(Variable, Span, [Reasons; 2])>,
    /// The work that is left.
    pub budget: u64,
}

impl Simplex {
    pub fn new(budget: u64) -> Simplex {
        Simplex { columns: Vec::new(), rows: Vec::new(), trail: Vec::new(), budget }
    }

    pub fn spend(&mut self, work: usize) -> Attempt<()> {
        self.budget = self.budget.saturating_sub(work as u64);
        if self.budget == 0 { Err(Undecided) } else { Ok(()) }
    }

    pub fn variable(&mut self, bounds: Span, start: i128) -> Variable {
        let value = start.clamp(bounds.0, bounds.1);
        self.columns.push(Column { bounds, reasons: [0; 2], value, row: None });
        self.columns.len() - 1
    }

    /// A variable for a sum of others. Only before the first `check`.
    pub fn define(&mut self, sum: Coefficients) -> Attempt<Variable> {
        self.spend(2 * sum.len())?;
        let (basic, total) = (self.variable(UNBOUNDED, 0), self.total(&sum)?);
        self.columns[basic].row = Some(self.rows.len());
        self.rows.push(Row { basic, scale: 1, sum, total });
        Ok(basic)
    }

    pub fn total(&self, sum: &Coefficients) -> Attempt<i128> {
        sum.iter().try_fold(0, |total, &(variable, factor)| {
            multiply_add(factor, self.columns[variable].value, total)
        })
    }

    pub fn bounds(&self, variable: Variable) -> Span {
        self.columns[variable].bounds
    }

    /// The floor and the ceiling of the variable's value.
    pub fn value(&self, variable: Variable) -> Span {
        let column = &self.columns[variable];
        column.row.map_or((column.value, column.value), |row| self.rows[row].value())
    }

    /// A variable whose value is not whole. One with few values is the quickest to settle.
    pub fn fractional(&self) -> Option<Variable> {
        let fractional =
            self.rows.iter().filter(|row| row.value().0 != row.value().1).map(|row| row.basic);
        fractional.min_by_key(|&variable| {
            (self.bounds(variable).1.abs_diff(self.bounds(variable).0), variable)
        })
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (variable, bounds, reasons) in self.trail.drain(mark..).rev() {
            (self.columns[variable].bounds, self.columns[variable].reasons) = (bounds, reasons);
        }
    }

    /// Tightens the variable's bounds, or returns why they would cross.
    pub fn bound(
        &mut self,
        variable: Variable,
        (low, high): Span,
        why: Reasons,
    ) -> Attempt<Option<Reasons>> {
        let column = &mut self.columns[variable];
        if let Some(crossed) =
            [high < column.bounds.0, low > column.bounds.1].iter().position(|&crosses| crosses)
        {
            return Ok(Some(why | column.reasons[crossed]));
        }
        self.trail.push((variable, column.bounds, column.reasons));
        if low > column.bounds.0 {
            (column.bounds.0, column.reasons[0]) = (low, why);
        }
        if high < column.bounds.1 {
            (column.bounds.1, column.reasons[1]) = (high, why);
        }
        let step = column.value.clamp(column.bounds.0, column.bounds.1) - column.value;
        if column.row.is_none() && step != 0 {
            column.value += step;
            self.spend(self.rows.len())?;
            for row in &mut self.rows {
                if let Some((_, coefficient)) = row.coefficient(variable) {
                    row.total = multiply_add(coefficient, step, row.total)?;
                }
            }
        }
        Ok(None)
    }

    /// Moves the variables into their bounds, or returns why not even fractions can get there.
    pub fn check(&mut self) -> Attempt<Option<Reasons>> {
        for pivots in 0.. {
            self.spend(2 * self.rows.len())?;
            let is_outside = |row: &&Row| {
                row.value().0 < self.bounds(row.basic).0 || row.value().1 > self.bounds(row.basic).1
            };
            let cost = |greedy: u128| if pivots < GREEDY_PIVOTS { greedy } else { 0 };
            let Some(row) = self
                .rows
                .iter()
                .filter(is_outside)
                .min_by_key(|row| (cost(row.sum.len() as u128), row.basic))
            else {
                break;
            };
            let basic = self.columns[row.basic];
            let too_high = row.value().1 > basic.bounds.1;
            // The side, 0 for the lower, towards which a variable would have to move.
            let side = |coefficient: i128| usize::from((coefficient > 0) != too_high);
            let can_move = |&&(variable, coefficient): &&(Variable, i128)| {
                let column = &self.columns[variable];
                column.value != <[i128; 2]>::from(column.bounds)[side(coefficient)]
            };
            let Some(&(entering, _)) = row
                .sum
                .iter()
                .filter(can_move)
                .min_by_key(|entry| (cost(entry.1.unsigned_abs()), entry.0))
            else {
                let blocked = row.sum.iter().map(|&(variable, coefficient)| {
                    self.columns[variable].reasons[side(coefficient)]
                });
                return Ok(Some(
                    blocked
                        .fold(basic.reasons[usize::from(too_high)], |all, reasons| all | reasons),
                ));
            };
            self.pivot(
                row.basic,
                entering,
                if too_high { basic.bounds.1 } else { basic.bounds.0 },
            )?;
        }
        Ok(None)
    }

    /// Puts `leaving` at `value`, and solves its row for `entering`.
    fn pivot(&mut self, leaving: Variable, entering: Variable, value: i128) -> Attempt<()> {
        let position = self.columns[leaving].row.take().expect("a basic variable leaves");
        (self.columns[leaving].value, self.columns[entering].row) = (value, Some(position));
        let row = &mut self.rows[position];
        let (at, coefficient) = row.coefficient(entering).expect("a variable of the row enters");
        row.sum.remove(at);
        let (scale, sign) = (coefficient.abs(), coefficient.signum());
        let sum = combine(-sign, &row.sum, sign, &[(leaving, row.scale)])?;
        for other in (0..self.rows.len()).filter(|&other| other != position) {
            let row = &mut self.rows[other];
            let Some((at, factor)) = row.coefficient(entering) else { continue };
            row.sum.remove(at);
            (row.scale, row.sum) =
                (multiply_add(row.scale, scale, 0)?, combine(scale, &row.sum, factor, &sum)?);
            let divisor = common_divisor(row.scale, &row.sum);
            if divisor > 1 {
                row.scale /= divisor;
                row.sum.iter_mut().for_each(|entry| entry.1 /= divisor);
            }
            self.rows[other].total = self.total(&self.rows[other].sum)?;
            self.spend(5 + 2 * self.rows[other].sum.len())?;
        }
        self.rows[position] = Row { basic: entering, scale, total: self.total(&sum)?, sum };
        Ok(())
    }
}
