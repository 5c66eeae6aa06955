//! What a path of a proof by invariants carries beside its state.

use crate::{Induction, merging::Mergeable};
use allpaths_machine::{Machine, State, Stretch};

/// `Origin` names a general state.
#[derive(Clone, Copy)]
pub struct Lineage<Origin> {
    /// The general state that it last came from. `None` if it came from the program's entry.
    pub origin: Option<Origin>,
    pub induction: Induction,
    /// The hash of the shape of the summarised call that it runs in.
    pub call: Option<u128>,
}

impl<Origin> Default for Lineage<Origin> {
    fn default() -> Self {
        Lineage { origin: None, induction: Induction::default(), call: None }
    }
}

impl<Origin: Copy + Ord> Mergeable for Lineage<Origin> {
    type Key = (Option<u128>, Induction, Option<(Origin, Stretch)>);

    /// The search for hangs needs to know where a path came from, and what it has done since.
    fn key(&self, machine: &Machine, state: &State) -> Self::Key {
        let origin = self.origin.filter(|_| machine.reports_hangs());
        (self.call, self.induction, origin.map(|origin| (origin, state.history.stretch)))
    }

    fn join(&mut self, other: &Self) {
        if self.origin != other.origin {
            self.origin = None;
        }
    }
}
