//! One path: everything that its program can read, and the record of how it got here.

mod choices;
mod stack;

pub(crate) use choices::Choices;
pub(crate) use stack::MAX_DEPTH;
pub use stack::{Frame, Stack};

use crate::{
    Fingerprint,
    hangs::{Stretch, is_failure},
    invariants::{Induction, Origin},
    joining::Merge,
    matching::CycleWatch,
    memory::Heap,
};
use allpaths_ir::{FunctionId, InputSource, LoopId};
use allpaths_smt::Constraints;
use std::rc::Rc;

#[derive(Default)]
pub struct State {
    pub stack: Stack,
    pub heap: Heap,
    pub constraints: Constraints,
    pub history: History,
    pub(crate) choices: Choices,
    /// If it stands for several paths: where they were last merged. `choices` then starts there.
    pub(crate) merge: Option<Rc<Merge>>,
    /// Belongs to this path alone: a copy starts without one.
    pub(crate) cycle_watch: Option<Box<CycleWatch>>,
}

/// Counters that the program cannot read, and matching therefore ignores.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    pub steps: u64,
    pub branches: u32,
    /// The n-th symbolic input of a path is symbol n, so a model is all that a replay needs.
    pub inputs: u32,
    /// A bit for each of the first inputs that is a length.
    pub(crate) lengths: u64,
    /// Symbols that are not inputs.
    pub(crate) unknowns: u32,
    pub(crate) drift: Drift,
    /// Whether a model has approximated on this path.
    pub(crate) is_approximate: bool,
    pub(crate) heads: HeadFilter,
    /// The summary that it last came from.
    pub(crate) origin: Option<Origin>,
    /// The same for exact matching, where hangs are looked for.
    pub(crate) last_recorded: Option<Fingerprint>,
    /// What it has done since then.
    pub(crate) stretch: Stretch,
    pub(crate) induction: Induction,
    /// The shape of the summarised call that it runs in.
    pub(crate) call: Option<u128>,
    /// Rounds of loops in which it forked.
    pub(crate) rounds: u32,
    /// Its number in the tree of paths, if one is kept.
    pub(crate) path: u32,
}

impl History {
    /// Makes this the history of a state that stands for the other path as well.
    pub(crate) fn join(&mut self, other: &History) {
        self.steps = self.steps.max(other.steps);
        self.branches = self.branches.min(other.branches).saturating_sub(1);
        self.inputs = self.inputs.max(other.inputs);
        self.unknowns = self.unknowns.max(other.unknowns);
        self.is_approximate |= other.is_approximate;
        self.heads.disturb();
        self.origin = self.origin.filter(|_| self.origin == other.origin);
        self.stretch.has_failed &= other.stretch.has_failed;
        self.rounds = self.rounds.max(other.rounds);
    }

    #[inline]
    pub(crate) fn note_input(&mut self, source: InputSource) {
        self.heads.disturb();
        if !is_failure(source) && source != InputSource::Choice {
            self.stretch.has_read_input = true;
            self.drift = Drift::default();
        }
    }

    /// For a path that starts a search of its own.
    pub(crate) fn forget_searches(&mut self) {
        *self = History {
            steps: self.steps,
            inputs: self.inputs,
            unknowns: self.unknowns,
            ..History::default()
        };
    }
}

/// How far a path has gone on unknown values since its last input. They make states seem to change
/// where a real run may stand still, so where hangs are reported, a state matches only one that has
/// drifted as far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drift {
    /// The times that it has been looked up with a new unknown value behind it.
    pub rounds: u32,
    pub has_new_unknown: bool,
}

impl Drift {
    /// After so many rounds the models are exact, so that a hang shows.
    pub const MOST_APPROXIMATE: u32 = 16;

    pub fn end_round(&mut self) -> u32 {
        self.rounds += u32::from(std::mem::take(&mut self.has_new_unknown));
        self.rounds
    }
}

/// Decides which loop heads the driver gets to see: each head once after every fork or input, since
/// another path may have been there, and then only as many as the search for a cycle asks for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HeadFilter {
    /// A bit for each head passed since the last fork or input. Heads that share one only match
    /// less often.
    passed: u64,
    pub to_skip: u32,
    /// Whether the last head that was let through had been passed before.
    pub is_repeat: bool,
}

impl HeadFilter {
    /// Notes a fork or an input.
    #[inline]
    pub fn disturb(&mut self) {
        self.passed = 0;
    }

    #[inline(always)]
    pub fn bit(function: FunctionId, head: LoopId) -> u64 {
        1 << (function.0.wrapping_mul(11).wrapping_add(head.0) % u64::BITS)
    }

    /// Passes the head if the driver need not see it.
    #[inline(always)]
    pub fn skip(&mut self, function: FunctionId, head: LoopId) -> bool {
        self.skip_bit(Self::bit(function, head))
    }

    #[inline(always)]
    pub fn skip_bit(&mut self, head: u64) -> bool {
        let is_skipped = self.passed & head != 0 && self.to_skip > 0;
        self.to_skip -= u32::from(is_skipped);
        is_skipped
    }

    pub fn let_through(&mut self, function: FunctionId, head: LoopId) {
        self.is_repeat = self.passed & Self::bit(function, head) != 0;
        self.passed |= Self::bit(function, head);
    }
}

impl Clone for State {
    fn clone(&self) -> State {
        let mut copy = State::default();
        copy.clone_from(self);
        copy
    }

    /// Reuses the stack's buffers, so a fork into a spare state allocates nothing.
    fn clone_from(&mut self, source: &State) {
        self.stack.copy_from(&source.stack);
        self.heap.clone_from(&source.heap);
        self.constraints.clone_from(&source.constraints);
        self.history = source.history;
        self.merge.clone_from(&source.merge);
        self.cycle_watch = None;
        self.choices.clone_from(&source.choices);
    }
}
