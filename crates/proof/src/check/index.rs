//! Suggests the general states that may cover an arrival, the most specific first. A bad suggestion
//! only costs time.

use crate::{Shape, general::General};
use allpaths_ir::Value;
use rustc_hash::FxHashMap;

/// By shape, call and case.
pub(super) struct Index(FxHashMap<(u128, Option<u128>, u32), Vec<Pattern>>);

/// The states in which the same leaves are constants.
struct Pattern {
    constant_leaves: Vec<usize>,
    by_constants: FxHashMap<Vec<Value>, Vec<usize>>,
}

impl Index {
    pub fn of(states: &[General]) -> Index {
        let mut index = FxHashMap::<_, Vec<Pattern>>::default();
        for (number, state) in states.iter().enumerate() {
            let is_constant = |leaf: &usize| {
                state.variables[*leaf].is_none() && state.leaves[*leaf].is_concrete()
            };
            let constant_leaves: Vec<_> = (0..state.leaves.len()).filter(is_constant).collect();
            let constants = constant_leaves.iter().map(|leaf| state.leaves[*leaf]).collect();
            let patterns = index.entry((state.shape.hash, state.call, state.case)).or_default();
            let pattern = match patterns.iter().position(|it| it.constant_leaves == constant_leaves)
            {
                Some(known) => &mut patterns[known],
                None => patterns
                    .push_mut(Pattern { constant_leaves, by_constants: FxHashMap::default() }),
            };
            pattern.by_constants.entry(constants).or_default().push(number);
        }
        for patterns in index.values_mut() {
            patterns.sort_by_key(|pattern| std::cmp::Reverse(pattern.constant_leaves.len()));
        }
        Index(index)
    }

    pub fn suggest(
        &self,
        arrival: &Shape,
        call: Option<u128>,
        case: u32,
    ) -> impl Iterator<Item = usize> {
        let patterns = self.0.get(&(arrival.hash, call, case)).into_iter().flatten();
        patterns.flat_map(|pattern| {
            let own = |leaf: &usize| arrival.leaves[*leaf].value.with_object(None);
            let constants: Vec<_> = pattern.constant_leaves.iter().map(own).collect();
            pattern.by_constants.get(&constants).into_iter().flatten().copied()
        })
    }
}
