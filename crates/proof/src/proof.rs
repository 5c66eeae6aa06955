//! The token inside a SAFE verdict.

use allpaths_machine::{Bound, Machine};
use std::collections::BTreeSet;

/// Shows that no run of a program has a violation, but for those that the user has accepted.
#[derive(Clone, Debug)]
pub struct Proof(());

/// What is known once every run is accounted for.
#[derive(Clone, Debug)]
pub enum Conclusion {
    Safe(Proof),
    /// No run within these bounds has a violation. The others were left out. Never empty.
    Bounded(Vec<Bound>),
    /// The paths went past violations that a search has reported, and there are no others.
    NoFurtherViolation,
}

impl Conclusion {
    /// The caller has accounted for every run on this machine, but for those beyond `bounds`.
    pub(crate) fn draw(machine: &Machine, mut bounds: BTreeSet<Bound>) -> Conclusion {
        assert!(machine.has_lost_no_path(), "a fork or a gap was never handed on");
        if machine.remarks.accepted.reported().next().is_some() {
            return Conclusion::NoFurtherViolation;
        }
        bounds.extend(machine.remarks.limits().iter().cloned());
        if !bounds.is_empty() {
            return Conclusion::Bounded(bounds.into_iter().collect());
        }
        Conclusion::Safe(Proof(()))
    }
}
