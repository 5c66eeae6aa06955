//! Branch and prune: halves the symbols' ranges until propagation refutes every part, or a sample
//! is a solution.
//!
//! Float polynomials in a few inputs have huge circuits, but on small boxes their ranges are nearly
//! exact.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Outcome;
use super::independence::Slice;
use super::ranges::Ranges;
use crate::values::Values;
use crate::{Model, Terms};

/// The number of boxes grows exponentially with that of the symbols that have more than a few
/// values.
const MAX_SYMBOLS: usize = 3;
const FEW_VALUES: u128 = 4;

/// How much work may be done: `start` in any case, and of `more` as much as the share of values
/// refuted so far.
pub(super) struct Allowance<'a> {
    pub start: u64,
    pub more: u64,
    pub interrupt: &'a AtomicBool,
}

/// Uses up the ranges, and adds to their work.
pub(super) fn decide(
    terms: &Terms,
    slice: &Slice,
    ranges: &mut Ranges,
    model: &Model,
    allowance: Allowance,
) -> Option<Outcome> {
    let symbols = slice.symbols.as_ref()?;
    let whole: Vec<Values> =
        symbols.iter().map(|&symbol| ranges.values(symbol).cloned()).collect::<Option<_>>()?;
    if whole.iter().filter(|values| values.count() > FEW_VALUES).count() > MAX_SYMBOLS {
        return None;
    }
    let (unsplit, mut sample) = (ranges.snapshot(), model.clone());
    let (mut boxes, mut limit) = (vec![(whole, allowance.more)], ranges.work + allowance.start);
    while let Some((sides, share)) = boxes.pop() {
        if ranges.work > limit || allowance.interrupt.load(Ordering::Relaxed) {
            return None;
        }
        if !ranges.admits(terms, &unsplit, symbols.iter().copied().zip(&sides)) {
            limit += share;
            continue;
        }
        for (&symbol, side) in symbols.iter().zip(&sides) {
            sample.set_value(
                terms.as_symbol(symbol)?,
                side.nearest(terms.width(symbol), middle(side)),
            );
        }
        if slice.holds(terms, &sample) {
            return Some(Outcome::Sat(sample));
        }
        // A box of one point is refuted by its sample.
        if let Some(widest) = (0..sides.len())
            .max_by_key(|&side| sides[side].count())
            .filter(|&side| sides[side].count() > 1)
        {
            let cut = middle(&sides[widest]);
            for half in [Values::between(cut + 1, u128::MAX), Values::between(0, cut)] {
                let mut sides = sides.clone();
                sides[widest] = sides[widest].intersection(&half);
                boxes.push((sides, share / 2));
            }
        }
    }
    Some(Outcome::Unsat(slice.facts.clone()))
}

fn middle(values: &Values) -> u128 {
    let (least, greatest) = values.bounds();
    least.midpoint(greatest)
}
