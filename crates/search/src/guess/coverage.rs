//! For each outcome of each comparison, how close a run has come to it.

use super::values::Values;
use crate::tuning;
use allpaths_machine::{BranchObserver, Input, Operands, Site, floats};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const REACHED: u64 = 0;
const NEVER_SEEN: u64 = u64::MAX;

struct Target {
    inputs: Rc<[Input]>,
    operands: Operands,
    tries: u32,
}

#[derive(Default)]
pub(super) struct Coverage {
    /// Empty until the first run, since most programs are settled before it.
    distances: Vec<u64>,
    /// What the current run has reached or come closer to.
    news: FxHashMap<usize, Operands>,
    targets: FxHashMap<usize, Target>,
    listed: Vec<usize>,
}

impl BranchObserver for Coverage {
    #[inline]
    fn observe(&mut self, site: Site, outcome: bool, operands: Operands) {
        let hash = (site.function.0.wrapping_mul(0x9e37) ^ site.pc.0).wrapping_mul(0x9e37_79b9)
            >> (32 - tuning::SITE_BITS);
        let reached = 2 * hash as usize + usize::from(outcome);
        self.note(reached, REACHED, operands);
        if self.distances[reached ^ 1] != REACHED {
            self.note(
                reached ^ 1,
                distance(operands).saturating_add(1).min(NEVER_SEEN - 1),
                operands,
            );
        }
    }
}

/// How far apart the two sides are: in units in the last place, for floats.
fn distance(operands: Operands) -> u64 {
    match operands {
        Operands::Int(width, lhs, rhs) => {
            width.signed(lhs.into()).abs_diff(width.signed(rhs.into())) as u64
        }
        Operands::Float(format, lhs, rhs) => {
            floats::ordered(format, lhs).abs_diff(floats::ordered(format, rhs))
        }
    }
}

impl Coverage {
    #[inline]
    fn note(&mut self, outcome: usize, distance: u64, operands: Operands) {
        if distance < self.distances[outcome] {
            self.distances[outcome] = distance;
            self.news.insert(outcome, operands);
        }
    }

    pub fn prepare(&mut self) {
        self.distances.resize(2 << tuning::SITE_BITS, NEVER_SEEN);
    }

    pub fn has_news(&self) -> bool {
        !self.news.is_empty()
    }

    pub fn came_closer(&self, target: usize) -> bool {
        self.news.contains_key(&target)
    }

    /// Makes the run the owner of all its news. True if it reached a new outcome.
    pub fn credit(&mut self, inputs: &Rc<[Input]>, values: &mut Values) -> bool {
        let mut has_reached = false;
        for (outcome, operands) in self.news.drain() {
            let is_reached = self.distances[outcome] == REACHED;
            if is_reached {
                has_reached = true;
                values.remember(operands);
            }
            // A reached outcome stays a starting point for mutations, but a less urgent one.
            let tries = self.targets.get(&outcome).map_or(0, |target| target.tries / 2)
                + if is_reached { tuning::REACHED_HANDICAP } else { 0 };
            if self
                .targets
                .insert(outcome, Target { inputs: inputs.clone(), operands, tries })
                .is_none()
            {
                self.listed.push(outcome);
            }
        }
        has_reached
    }

    /// Prefers the targets that have been tried least.
    pub fn pick(&mut self, random: &mut fastrand::Rng) -> Option<usize> {
        let candidates =
            std::iter::repeat_with(|| random.choice(&self.listed).copied()).take(3).flatten();
        let picked = candidates.min_by_key(|outcome| self.targets[outcome].tries)?;
        self.targets.get_mut(&picked)?.tries += 1;
        Some(picked)
    }

    /// The run that came closest, and what it compared there.
    pub fn closest(&self, target: usize) -> (Rc<[Input]>, Operands) {
        let target = &self.targets[&target];
        (target.inputs.clone(), target.operands)
    }
}
