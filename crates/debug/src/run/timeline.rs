//! Checkpoints, from which any earlier step is reached by running forward again.
//!
//! They thin out with distance, like the marks on a ruler: a step that is a multiple of `2^k` is
//! kept while it is within `DENSITY * 2^k` of the present. So memory grows with the logarithm of
//! the steps, and there is always a checkpoint close behind. A step that cannot be repeated,
//! because the solver or the person chose something, is pinned.

use super::Point;
use std::collections::BTreeMap;

const SPACING: u64 = 16;
const DENSITY: u64 = 32;
/// Twice what thinning leaves after a billion steps.
const THINNING_SIZE: usize = 1024;

#[derive(Default)]
pub struct Timeline {
    pinned: BTreeMap<u64, Point>,
    passing: BTreeMap<u64, Point>,
}

impl Timeline {
    pub fn pin(&mut self, step: u64, point: &mut Point) {
        self.pinned.insert(step, point.snapshot());
    }

    /// Keeps the point if it is due, or was costly to reach.
    pub fn offer(&mut self, step: u64, point: &mut Point, was_costly: bool) {
        if !was_costly && !step.is_multiple_of(SPACING) {
            return;
        }
        self.passing.insert(step, point.snapshot());
        if self.passing.len() > THINNING_SIZE {
            self.passing
                .retain(|kept, _| (step - kept) / DENSITY < 1 << kept.trailing_zeros().min(62));
        }
    }

    /// Forgets what comes after the step, and gives the last checkpoint that is left.
    pub fn cut_after(&mut self, step: u64) -> (u64, Point) {
        for checkpoints in [&mut self.pinned, &mut self.passing] {
            while checkpoints.last_key_value().is_some_and(|(last, _)| *last > step) {
                checkpoints.pop_last();
            }
        }
        let last = [&self.passing, &self.pinned].into_iter().filter_map(BTreeMap::last_key_value);
        last.max_by_key(|(step, _)| **step)
            .map(|(step, point)| (*step, point.clone()))
            .expect("step 0 is pinned")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_steps_leave_few_checkpoints_and_one_near_each_recent_step() {
        let mut point = Point { state: Box::default(), trail: Default::default() };
        let mut timeline = Timeline::default();
        timeline.pin(0, &mut point);
        (1..=1_000_000).for_each(|step| timeline.offer(step, &mut point, false));
        assert!(timeline.passing.len() <= THINNING_SIZE);
        for distance in [1, 100, 10_000, 900_000] {
            let wanted = 1_000_000 - distance;
            let gap = wanted - timeline.cut_after(wanted).0;
            assert!(
                gap <= SPACING.max(4 * distance / DENSITY),
                "{gap} steps to run again, {distance} back"
            );
        }
    }
}
