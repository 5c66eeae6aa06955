//! What lowering and running find out about one entry, for the report and for later paths.

use crate::{checks::Assumption, ids::Cycle};
use allpaths_ir::Location;
use allpaths_machine::{Stop, ViolationKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

/// What lowering and running have shown of one entry so far, on any thread.
#[derive(Default)]
pub struct Learned {
    /// Each with the first place that needs it.
    pub assumptions: BTreeMap<Assumption, Location>,
    pub contract_assumptions: BTreeSet<String>,
    pub has_cut_loop: bool,
    /// Whether some path has come through the setup.
    pub is_set_up: bool,
    pub bounds: Bounds,
    pub termination: Termination,
}

/// For messages only: the branches that a thread's last concrete run took in the function that is
/// verified, and where it returned.
#[derive(Default)]
pub struct Trace {
    pub branches: Vec<String>,
    pub returned_at: Option<Location>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    /// With the variable's name.
    Global(Arc<str>),
    Depth(usize),
    Union,
    Padding,
}

#[derive(Default)]
pub struct Bounds {
    pub chosen: BTreeSet<Bound>,
    /// Whether a parameter could be the length of what another points to.
    pub may_have_length: bool,
    /// The pointers that were given a string, and that can hardly be meant for anything else.
    pub strings: BTreeSet<Arc<str>>,
}

impl Bounds {
    /// Takes note that this pointer to `char` was given a string.
    pub fn add_string(&mut self, name: &Arc<str>) {
        if !self.may_have_length {
            self.strings.insert(name.clone());
        }
    }

    /// Gives up a path beyond the bounds on which something has gone wrong.
    pub fn suspicion(&self, ViolationKind(kind): ViolationKind) -> Box<Stop> {
        const MOST_NAMED: usize = 4;
        let causes = self.chosen.iter().take(MOST_NAMED).map(|bound| match bound {
            Bound::Global(name) => format!("an earlier call has changed `{name}`"),
            Bound::Depth(depth) => format!("the arguments are more than {depth} pointers deep"),
            Bound::Union => "a union holds another member".into(),
            Bound::Padding => "padding is not zero".into(),
        });
        let causes = causes.collect::<Vec<_>>().join(", or ");
        Stop::unsupported(format!(
            "a violation ({kind}) is suspected if {causes}: write a harness or a contract"
        ))
    }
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
