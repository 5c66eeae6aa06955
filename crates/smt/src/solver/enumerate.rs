//! Where the symbols have few values left, trying them all is faster than building a circuit.

use super::independence::Slice;
use super::ranges::Ranges;
use super::{EVALUATION_WORK, Outcome};
use crate::Terms;
use crate::constraints::Path;
use crate::values::Values;

/// `None` if it might take more than `budget`.
pub(super) fn decide(
    terms: &Terms,
    path: &Path,
    slice: &Slice,
    ranges: Option<&Ranges>,
    budget: u64,
) -> Option<Outcome> {
    let mut cost = u128::from(slice.size * EVALUATION_WORK);
    let mut digits = Vec::new();
    for &term in slice.symbols.as_ref()? {
        let known =
            ranges.and_then(|ranges| ranges.values(term)).or_else(|| path.values(terms, term));
        let values = known.cloned().unwrap_or_else(|| Values::full(terms.width(term)));
        cost = cost.checked_mul(values.count()).filter(|&cost| cost <= budget.into())?;
        digits.push((terms.as_symbol(term)?, terms.width(term), values));
    }
    let mut model = path.model.clone();
    digits.iter().for_each(|(symbol, _, values)| model.set_value(*symbol, values.bounds().0));
    while !slice.holds(terms, &model) {
        // Count up like an odometer.
        let advanced = digits.iter().any(|(symbol, width, values)| {
            let next = model
                .value(*symbol)
                .checked_add(1)
                .and_then(|next| values.hull_within((next, width.mask())));
            model.set_value(*symbol, next.unwrap_or(values.bounds()).0);
            next.is_some()
        });
        if !advanced {
            return Some(Outcome::Unsat(slice.facts.clone()));
        }
    }
    Some(Outcome::Sat(model))
}
