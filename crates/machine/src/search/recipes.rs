//! The proof attempts, in the order that they are tried: the cheapest and likeliest first.

use super::{Options, Technique};
use crate::{invariants::Precision, joining::Merging};

#[derive(Clone, Copy, Debug)]
pub(super) struct Recipe {
    pub merging: Option<Merging>,
    pub generalising: Option<Precision>,
    /// Whether models may approximate.
    pub is_coarse: bool,
}

const RANGES: Precision = Precision::RANGES;
const RELATIONS: Precision = Precision { is_relational: true, ..RANGES };
/// Induction counts every head, and knows nothing of calls that are cut off from their callers.
const INDUCTION: Precision =
    Precision { patience: 0, summarises_recursion: false, induction_depth: 1, ..RELATIONS };

const RECIPES: [(Option<Merging>, Option<Precision>); 11] = [
    (Some(Merging::Coarse), Some(Precision { pools: true, ..RANGES })),
    (Some(Merging::Exact), Some(Precision { kept_values: 1, ..RELATIONS })),
    (Some(Merging::Exact), None),
    (None, Some(Precision { is_polynomial: true, pools: true, ..RELATIONS })),
    (None, Some(Precision { kept_values: 3, patience: 3_000, pools: true, ..RELATIONS })),
    (None, Some(Precision { splits_cases: true, patience: 0, ..RELATIONS })),
    (None, Some(Precision { is_polynomial: true, ..INDUCTION })),
    (None, Some(Precision { kept_values: 40, patience: 30_000, ..RANGES })),
    (
        Some(Merging::Exact),
        Some(Precision { induction_depth: 4, is_relational: false, ..INDUCTION }),
    ),
    (None, Some(Precision { kept_values: 100, splits_cases: true, ..RELATIONS })),
    (None, Some(Precision { kept_values: 300, patience: 30_000, ..RELATIONS })),
];

impl Recipe {
    pub fn allowed_by(options: &Options) -> impl DoubleEndedIterator<Item = Recipe> {
        RECIPES.into_iter().filter_map(|(merging, precision)| {
            let generalising = match precision {
                Some(precision) => Some(allowed_precision(precision, options)?),
                None => None,
            };
            let is_coarse = generalising.is_some() && options.uses(Technique::Approximation);
            (merging.is_none() || options.uses(Technique::Merging)).then_some(Recipe {
                merging,
                generalising,
                is_coarse,
            })
        })
    }
}

fn allowed_precision(mut precision: Precision, options: &Options) -> Option<Precision> {
    precision.pools &= options.uses(Technique::HeapSummaries);
    precision.summarises_recursion &= options.uses(Technique::RecursionSummaries);
    precision.is_polynomial &= options.uses(Technique::Polynomials);
    let is_allowed = options.uses(Technique::LoopStateMatching)
        && options.uses(Technique::Generalising)
        && (!precision.splits_cases || options.uses(Technique::CaseSplitting))
        && (precision.induction_depth == 0 || options.uses(Technique::Induction));
    is_allowed.then_some(precision)
}
