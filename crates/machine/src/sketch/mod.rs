//! Asks whether the state is one of the outcomes of a *sketch*: code whose inputs are choices that
//! may be made in any way that fits. A front end builds contracts and loop invariants on that.
//!
//! ```text
//! fits = try_sketch(snapshot); if (enters_sketch()) { SKETCH; end_sketch(); } check(fits);
//! ```
//!
//! A trial runs every path of the sketch inside one instruction, from a snapshot or from the state
//! itself. Its inputs are symbols, called holes, even in a concrete run. Each outcome is compared
//! with the state, and the holes are replaced by witnesses from that comparison. A bad witness or a
//! path left out only makes the answer false more often, so no proof depends on how they are found.
//! The searches see one instruction that computes a truth value.

mod cells;
mod compare;
mod difference;
mod probe;
mod snapshot;
mod witness;

pub use compare::Comparison;
pub use difference::{Difference, Hop, Mismatch, Route, Unlike};

use crate::{Heap, Machine, Reason, State, Step, Stop};
use allpaths_ir::{ObjectId, Value};
use allpaths_smt::{Constraints, Term};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use witness::Outcome;

const MOST_PATHS: usize = 512;
const MOST_STEPS: u64 = 200_000;

pub(crate) struct Trial {
    /// The state's heap and constraints.
    actual: Heap,
    constraints: Constraints,
    /// The heap that the sketch starts from, and the objects in it that the state's descend from.
    start: Heap,
    old: FxHashSet<ObjectId>,
    /// Whether the sketch describes what the state must have to begin with, and not what has become
    /// of a snapshot.
    is_precondition: bool,
    has_entered: bool,
    /// Counted across all paths: two that shared an index could each be right for half of a block.
    unknowns: u32,
    unknowns_at_start: u32,
    outcomes: Vec<Outcome>,
    /// Why a path did not come to an outcome.
    dead_end: Option<Mismatch>,
    gap: Option<Box<Stop>>,
}

pub enum Fit {
    /// Where this truth value holds. Elsewhere it may not.
    If(Value),
    Never(Mismatch),
}

impl Machine<'_> {
    /// Tries the sketch that follows the running instruction. With no snapshot, the sketch is a
    /// precondition: its blocks are looked for among those that exist.
    pub fn try_sketch(&mut self, snapshot: Option<Value>) -> Step<Fit> {
        // What a sketch checks on its way is checked wherever it runs as code.
        if self.trial.is_some() {
            return Ok(Fit::If(Value::TRUE));
        }
        let mut start = self.state.clone();
        start.stack.top_mut().pc.0 += 1;
        let old = match snapshot {
            Some(snapshot) => self.with_state(&mut start, |machine| machine.restore(snapshot))?,
            None => start.heap.allocated().map(|(id, _)| id).collect(),
        };
        self.trial = Some(Box::new(Trial {
            actual: self.state.heap.clone(),
            constraints: self.state.constraints.clone(),
            start: start.heap.clone(),
            old,
            is_precondition: snapshot.is_none(),
            has_entered: false,
            unknowns: self.state.history.unknowns,
            unknowns_at_start: self.state.history.unknowns,
            outcomes: Vec::new(),
            dead_end: None,
            gap: None,
        }));
        self.aside(|machine| machine.follow_sketch(start));
        let trial = self.trial.take().expect("it was set above");
        self.state.history.unknowns = trial.unknowns;
        self.judge_trial(*trial)
    }

    /// True once on each trial's first path, and never outside a trial.
    pub fn enters_sketch(&mut self) -> bool {
        self.trial.as_mut().is_some_and(|trial| !std::mem::replace(&mut trial.has_entered, true))
    }

    pub fn is_in_trial(&self) -> bool {
        self.trial.is_some()
    }

    /// Compares the running path of a trial with the state, and ends it.
    pub fn end_sketch(&mut self, comparison: &Comparison) -> Box<Stop> {
        let Some(mut trial) = self.trial.take() else {
            return Stop::internal("a sketch ran outside a trial");
        };
        let outcome =
            self.outcome(&mut trial, comparison).map(|outcome| trial.outcomes.push(outcome));
        self.trial = Some(trial);
        outcome.err().unwrap_or_else(|| Stop::Infeasible.into())
    }

    /// Runs other paths symbolically, and leaves all that the driver sees as it was.
    fn aside(&mut self, work: impl FnOnce(&mut Self)) {
        use std::mem::{replace, take};
        let own = (
            take(&mut self.state),
            take(&mut self.forks),
            take(&mut self.gaps),
            take(&mut self.current),
        );
        let run = (
            self.oracle.take(),
            self.output.take(),
            self.inputs_read.take(),
            replace(&mut self.is_coarse, false),
        );
        work(self);
        (self.state, self.forks, self.gaps, self.current) = own;
        (self.oracle, self.output, self.inputs_read, self.is_coarse) = run;
    }

    /// Takes the paths with the fewest forks first, so that an endless loop does not use up the
    /// steps.
    fn follow_sketch(&mut self, start: Box<State>) {
        let (mut waiting, mut paths, mut steps) = (VecDeque::from([(start, Vec::new())]), 0, 0);
        while let Some((state, inputs)) = waiting.pop_front() {
            (self.state, self.inputs_read) = (state, Some(inputs));
            let first_input =
                self.state.history.inputs as usize - self.inputs_read.as_ref().map_or(0, Vec::len);
            let stop = loop {
                steps += 1;
                if steps > MOST_STEPS || paths > MOST_PATHS || self.is_interrupted() {
                    return self.end_path(Stop::unsupported(
                        "an annotation has too many paths, or runs for too long",
                    ));
                }
                // A collection would use ids again that the state's heap still has.
                self.state.heap.postpone_collection();
                match self.step() {
                    Ok(_) if self.forks.is_empty() => {}
                    result => break result.err(),
                }
            };
            let inputs = self.inputs_read.take().unwrap_or_default();
            for fork in self.forks.drain(..) {
                let read = inputs[..fork.history.inputs as usize - first_input].to_vec();
                waiting.push_back((fork, read));
                paths += 1;
            }
            if let Some((reason, _)) = std::mem::take(&mut self.gaps).pop() {
                self.end_path(Stop::Abandoned(reason).into());
            }
            match stop {
                Some(stop) => self.end_path(stop),
                None => waiting.push_back((std::mem::take(&mut self.state), inputs)),
            }
        }
    }

    fn end_path(&mut self, stop: Box<Stop>) {
        let site = self.state.stack.top().site();
        let trial = self.trial.as_mut().expect("a trial is running");
        match *stop {
            Stop::Violation(violation) => trial.dead_end = Some(Mismatch::Fault(violation, site)),
            Stop::Infeasible | Stop::Exit => {
                drop(trial.dead_end.get_or_insert(Mismatch::Condition(site)))
            }
            Stop::Abandoned(_) | Stop::Fault(_) => drop(trial.gap.get_or_insert(stop)),
        }
    }

    fn judge_trial(&mut self, mut trial: Trial) -> Step<Fit> {
        let fits = trial
            .outcomes
            .iter()
            .fold(Term::FALSE, |any, outcome| self.terms.or(any, outcome.fits));
        if self.is_interrupted() {
            return Err(Stop::Abandoned(Reason::Interrupted).into());
        }
        if !self.is_concrete() && fits != Term::FALSE && trial.gap.is_none() {
            return Ok(Fit::If(self.value(fits)));
        }
        let fails = self.terms.not(fits);
        let mut failing = trial.constraints.clone();
        if !self.solver.assume(&mut self.terms, &mut failing, fails) {
            return Ok(Fit::If(Value::TRUE));
        }
        match trial.gap.take().map(|gap| *gap) {
            // A concrete run of the same path may have no such gap.
            Some(Stop::Abandoned(reason)) if !self.is_concrete() => {
                self.leave_gap(reason);
                return Ok(Fit::If(self.value(fits)));
            }
            Some(gap) => return Err(gap.into()),
            None => {}
        }
        // A concrete run confirms a violation, so it must be sure that no other witnesses would do.
        let is_concrete = self.is_concrete();
        let is_sure = |outcome| failing.is_certain() && self.cannot_fit(outcome, &failing);
        if is_concrete && !trial.outcomes.iter().all(is_sure) {
            return Err(Stop::unsupported(
                "no values were found for an annotation's choices, though there may be some",
            ));
        }
        Ok(Fit::Never(self.explain_trial(trial, &failing)))
    }
}
