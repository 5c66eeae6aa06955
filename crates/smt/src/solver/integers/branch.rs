//! Splits cases, on a disjunction or on a fraction, but only where the current values need it.

use super::linear::{Attempt, Formula, Undecided, at_least, at_most};
use super::simplex::{Reasons, Simplex};

/// Disjunctions that must hold, and why.
type Open<'a> = Vec<(&'a [Formula], Reasons)>;

impl Simplex {
    /// Whether whole numbers satisfy the formula. If so, the variables are left at them.
    pub fn satisfy(&mut self, formula: &Formula) -> Attempt<bool> {
        let mut open = Open::new();
        Ok(self.require(formula, 0, &mut open)?.is_none() && self.search(&mut open, 0)?.is_none())
    }

    fn require<'a>(
        &mut self,
        formula: &'a Formula,
        why: Reasons,
        open: &mut Open<'a>,
    ) -> Attempt<Option<Reasons>> {
        match formula {
            Formula::Within(variable, span) => return self.bound(*variable, *span, why),
            Formula::Any(cases) if cases.len() != 1 => open.push((cases, why)),
            Formula::All(parts) | Formula::Any(parts) => {
                for part in parts {
                    if let Some(conflict) = self.require(part, why, open)? {
                        return Ok(Some(conflict));
                    }
                }
            }
        }
        Ok(None)
    }

    /// How many bounds the current values would have to come to meet.
    fn distance(&self, formula: &Formula) -> usize {
        match formula {
            Formula::Within(variable, (low, high)) => {
                let (floor, ceiling) = self.value(*variable);
                usize::from(floor < *low || ceiling > *high)
            }
            Formula::All(parts) => parts.iter().map(|part| self.distance(part)).sum(),
            Formula::Any(cases) => cases.iter().map(|case| self.distance(case)).min().unwrap_or(1),
        }
    }

    /// `None` if there is a solution, or else the earlier splits that are to blame.
    fn search(&mut self, open: &mut Open<'_>, level: u32) -> Attempt<Option<Reasons>> {
        if let Some(conflict) = self.check()? {
            return Ok(Some(conflict));
        }
        self.spend(10 + 4 * open.len())?;
        let failing = open
            .iter()
            .rev()
            .find(|(cases, _)| cases.iter().all(|case| self.distance(case) > 0))
            .copied();
        if let Some((cases, why)) = failing {
            let mut cases: Vec<&Formula> = cases.iter().collect();
            cases.sort_by_key(|case| self.distance(case));
            return self.try_each(cases, why, open, level, |simplex, case, why, open| {
                simplex.require(case, why, open)
            });
        }
        let Some(variable) = self.fractional() else { return Ok(None) };
        let (floor, ceiling) = self.value(variable);
        let sides = [at_most(floor), at_least(ceiling)];
        self.try_each(sides, 0, open, level, |simplex, side, why, _| {
            simplex.bound(variable, side, why)
        })
    }

    fn try_each<'a, Case>(
        &mut self,
        cases: impl IntoIterator<Item = Case>,
        mut blame: Reasons,
        open: &mut Open<'a>,
        level: u32,
        enter: impl Fn(&mut Simplex, Case, Reasons, &mut Open<'a>) -> Attempt<Option<Reasons>>,
    ) -> Attempt<Option<Reasons>> {
        let this_split = (1 as Reasons).checked_shl(level).ok_or(Undecided)?;
        let (mark, open_before) = (self.mark(), open.len());
        for case in cases {
            let conflict = match enter(self, case, this_split, open)? {
                None => self.search(open, level + 1)?,
                conflict => conflict,
            };
            let Some(conflict) = conflict else { return Ok(None) };
            self.undo(mark);
            open.truncate(open_before);
            // The other cases would fail in the same way.
            if conflict & this_split == 0 {
                return Ok(Some(conflict));
            }
            blame |= conflict & !this_split;
        }
        Ok(Some(blame))
    }
}
