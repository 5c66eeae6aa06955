//! What lowering and running find out about one entry, for the report and for later paths.

use crate::{checks::Assumption, ids::Cycle};
use allpaths_ir::Location;

use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// What lowering and running have shown of one entry so far, on any thread.
#[derive(Default)]
pub struct Learned {
    /// Each with the first place that needs it.
    pub assumptions: BTreeMap<Assumption, Location>,
    pub contract_assumptions: BTreeSet<String>,
    pub has_cut_loop: bool,
    /// Whether some path has come through the setup.
    pub is_set_up: bool,
    pub has_called_entry: bool,
    pub termination: Termination,
}

/// For messages only: the branches that a thread's last concrete run took in the function that is
/// verified, and where it returned.
#[derive(Default)]
pub struct Trace {
    pub branches: Vec<String>,
    pub returned_at: Option<Location>,
}

/// For each cycle, the kinds of step seen so far. Each has the measures that it never moves
/// backwards, and those among them that it surely moves.
#[derive(Default)]
pub struct Termination {
    steps: FxHashMap<Cycle, FxHashSet<(u128, u128)>>,
    pub doubts_a_loop: bool,
}

impl Termination {
    /// Tells whether some set of measures is left.
    pub fn add(&mut self, cycle: Cycle, step: (u128, u128)) -> bool {
        let steps = self.steps.entry(cycle).or_default();
        steps.insert(step);
        let measures = steps.iter().fold(u128::MAX, |all, (kept, _)| all & kept);
        let has_measure = steps.iter().all(|(_, moved)| moved & measures != 0);
        self.doubts_a_loop |= !has_measure && cycle != Cycle::Recursion;
        has_measure
    }
}
