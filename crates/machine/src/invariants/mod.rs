//! Closes loops whose states never repeat, by finding a general state that covers them all.
//!
//! The states that reach a head are grouped by shape, and each group has a summary: its first
//! state, with symbols for the leaves that vary, under facts that all the arrivals satisfy. An
//! arrival that the summary covers is closed. One that it does not cover weakens it, and the weaker
//! summary is explored in place of the old one.
//!
//! When no path is left, every arrival is covered by a summary that was explored to the end, so the
//! summaries are an inductive invariant. How the facts were guessed does not matter for that.

mod affine;
mod cases;
mod check;
mod depth;
mod fact;
mod graph;
mod guess;
mod induction;
mod linked;
mod names;
mod polynomials;
mod progress;
mod ranking;
mod recursion;
mod samples;
mod steering;
mod summary;
mod thresholds;

pub(crate) use induction::Induction;
pub(crate) use recursion::Recursion;

use crate::{
    ClosedLoop, Gap, Machine, Reason, Site, State, Step, Stop,
    hangs::{ActiveLoop, Stretch},
    joining::{Shape, Shaper},
    matching::Place,
};
use allpaths_ir::{ClassId, Reg, Value};
use induction::AtHead;
use linked::{fold, pool_chained_classes};
use rustc_hash::{FxHashMap, FxHashSet};
use samples::Samples;
use std::collections::BTreeMap;
use summary::Summary;
use thresholds::Thresholds;

/// An attempt whose heads keep meeting new shapes will not end.
const MOST_SUMMARIES_OF_A_HEAD: usize = 20_000;
/// In conflicts. An attempt that has come to its last questions should not fail for want of a
/// little more work.
const LEAST_FINAL_EFFORT: u32 = 20_000;
const SHAPES_BEFORE_POOLING: usize = 6;
const MOST_TABULATED_ARGUMENTS: usize = 2;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Precision {
    /// So many of a place's first concrete values have summaries of their own. One peels a loop's
    /// first round off.
    pub kept_values: usize,
    /// Whether facts may relate one leaf to another.
    pub is_relational: bool,
    /// Rounds that a loop runs as it is, if it neither forks nor reads input.
    pub patience: u32,
    /// Whether the nodes of a structure that keeps growing go into the pool.
    pub pools: bool,
    pub summarises_recursion: bool,
    /// Whether each outcome of the program's own conditions has a summary of its own.
    pub splits_cases: bool,
    pub is_polynomial: bool,
    /// The `k` of k-induction, or 0.
    pub induction_depth: u32,
}

impl Precision {
    pub const RANGES: Precision = Precision {
        kept_values: 0,
        is_relational: false,
        patience: 300,
        pools: false,
        summarises_recursion: true,
        splits_cases: false,
        is_polynomial: false,
        induction_depth: 0,
    };
    pub const FEW_VALUES: Precision =
        Precision { kept_values: 16, is_relational: true, ..Precision::RANGES };
}

/// The version of a summary that a path has come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Origin {
    summary: u32,
    version: u32,
}

impl Origin {
    /// Whether the summary stood for more than its first state.
    pub fn is_general(self) -> bool {
        self.version > 0
    }
}

/// A place, without the object that it lies in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Register(Place),
    Member(ClassId, u64),
}

/// What the states of one summary share: their shape, the summarised call that they are in, their
/// case, and their kept values.
type Key = (u128, Option<u128>, u32, Vec<Option<Value>>);

pub(crate) struct Generaliser {
    pub precision: Precision,
    summaries: Vec<Summary>,
    /// Kept where hangs are reported.
    departures: Vec<graph::Departure>,
    by_shape: FxHashMap<Key, u32>,
    pub recursion: Recursion,
    calls: FxHashMap<u128, recursion::Calls>,
    heads: FxHashMap<Site, Head>,
    thresholds: Thresholds,
    samples: Option<Samples>,
    /// The symbols of summaries are numbered across the whole attempt, so that none captures
    /// another's.
    symbols: u32,
}

#[derive(Default)]
struct Head {
    values_seen: FxHashMap<Role, FxHashSet<Value>>,
    summaries: usize,
}

/// Whether a weaker summary has replaced the one that a path came from.
fn is_stale(summaries: &[Summary], origin: Option<Origin>) -> bool {
    origin.is_some_and(|origin| summaries[origin.summary as usize].version != origin.version)
}

/// A summary that was left half changed is no proof, even if the path that changed it turns out to
/// be impossible.
fn void_attempt(machine: &mut Machine) {
    machine.leave_gap(Reason::Unsupported("no invariant was found".into()));
}

impl Generaliser {
    pub fn new(precision: Precision, recursion: Recursion) -> Generaliser {
        let (summaries, departures, by_shape, heads, calls, thresholds, samples, symbols) =
            Default::default();
        Generaliser {
            precision,
            recursion,
            summaries,
            departures,
            by_shape,
            heads,
            calls,
            thresholds,
            samples,
            symbols,
        }
    }

    /// For paths that may hold the symbols of another's summaries.
    pub fn beside_another(precision: Precision) -> Generaliser {
        Generaliser { symbols: 1 << 29, ..Generaliser::new(precision, Recursion::default()) }
    }

    /// Notes that a path has left its loops for good.
    pub fn note_departure(&mut self, state: &State) {
        self.departures.extend(state.history.origin.map(|_| graph::Departure::of(state)));
    }

    pub fn is_stale(&self, origin: Option<Origin>) -> bool {
        is_stale(&self.summaries, origin)
    }

    /// Whether the running path, which has just passed a loop head, is closed. If not, it may have
    /// become more general.
    pub fn closes(&mut self, machine: &mut Machine, shaper: &mut Shaper) -> Step<bool> {
        if self.precision.induction_depth > 0 {
            machine.check_for_lost_block()?;
            match machine.state.history.induction.pass_head(self.precision.induction_depth) {
                AtHead::IsCoveredAndGoesOn => drop(machine.fork()),
                AtHead::GoesOn => return Ok(false),
                AtHead::Ends => return Ok(true),
            }
            return self.closes_case(machine, shaper, 0).inspect_err(|_| void_attempt(machine));
        }
        if !self.precision.splits_cases {
            return self.closes_case(machine, shaper, 0);
        }
        for (mut state, case) in self.cases(machine) {
            match machine.with_state(&mut state, |machine| self.closes_case(machine, shaper, case))
            {
                Ok(true) => {}
                Ok(false) => machine.forks.push(state),
                Err(_) => void_attempt(machine),
            }
        }
        Ok(true)
    }

    fn cases(&self, machine: &mut Machine) -> Vec<cases::Case> {
        let (frame, function) = (*machine.state.stack.top(), machine.function().clone());
        if !self.precision.splits_cases {
            return vec![(machine.state.clone(), 0)];
        }
        let Some(callee) = self.recursion.wrapped_by(frame.function) else {
            return cases::by_conditions(machine, &function, function.live_before(frame.pc));
        };
        let arguments: Vec<Reg> = (0..function.parameters).map(Reg::at).collect();
        let cases =
            cases::by_conditions(machine, &machine.program.function(callee).clone(), &arguments);
        let few = arguments
            .iter()
            .take(MOST_TABULATED_ARGUMENTS)
            .filter(|_| frame.pc == recursion::BEFORE_CALL);
        few.fold(cases, |cases, argument| cases::by_value(machine, cases, *argument))
    }

    fn closes_case(&mut self, machine: &mut Machine, shaper: &mut Shaper, case: u32) -> Step<bool> {
        let (index, was_covered) = self.cover(machine, shaper, case)?;
        if was_covered {
            return Ok(true);
        }
        let summary = &mut self.summaries[index as usize];
        if summary.version > 0 {
            summary.instantiate(machine).inspect_err(|_| void_attempt(machine))?;
        }
        let stretch = Stretch::starting_at(ActiveLoop::just_entered(&machine.state.stack));
        let history = &mut machine.state.history;
        history.origin = Some(Origin { summary: index, version: summary.version });
        (history.stretch, history.heads.to_skip) = (stretch, self.precision.patience);
        history.induction = Induction::STEP;
        Ok(false)
    }

    /// Makes a summary cover the running path. Gives that summary, and whether it did so already.
    fn cover(
        &mut self,
        machine: &mut Machine,
        shaper: &mut Shaper,
        case: u32,
    ) -> Step<(u32, bool)> {
        if self.precision.is_polynomial && self.samples.is_none() {
            self.samples = Some(Samples::take(machine, shaper));
        }
        fold(machine, shaper)?;
        let shape = Self::untangled_shape(machine, shaper)?;
        machine.check_for_lost_block()?;
        // A call's start and end keep the same values.
        let mut site = machine.state.stack.top().site();
        if self.recursion.wrapped_by(site.function).is_some() {
            site.pc = recursion::BEFORE_CALL;
        }
        let head = self.heads.entry(site).or_default();
        let kept_values = head.kept_values(machine, &shape, self.precision.kept_values);
        let key = (shape.hash, machine.state.history.call, case, kept_values);
        let index = *self.by_shape.entry(key).or_insert(self.summaries.len() as u32);
        if index as usize == self.summaries.len() {
            head.summaries += 1;
            if head.summaries > MOST_SUMMARIES_OF_A_HEAD {
                void_attempt(machine);
                return Err(Stop::unsupported("the heap keeps changing its shape"));
            }
            if self.precision.pools && head.summaries > SHAPES_BEFORE_POOLING {
                pool_chained_classes(machine, shaper.objects());
            }
            self.summaries.push(Summary::new(machine, shape));
            return Ok((index, false));
        }
        // The first arrival stays, as a sample.
        let mut arrivals = std::mem::take(&mut self.summaries[index as usize].arrivals);
        arrivals.extract_if(1.., |arrival| self.is_stale(arrival.origin)).for_each(drop);
        let summary = &mut self.summaries[index as usize];
        summary.arrivals = arrivals;
        let mut tools = summary::Tools {
            shaper,
            thresholds: &mut self.thresholds,
            symbols: &mut self.symbols,
            is_relational: self.precision.is_relational,
            samples: self.samples.as_ref(),
        };
        Ok((
            index,
            summary.cover(machine, &shape, &mut tools).inspect_err(|_| void_attempt(machine))?,
        ))
    }

    fn untangled_shape(machine: &mut Machine, shaper: &mut Shaper) -> Step<Shape> {
        loop {
            let shape = shaper.of(machine);
            if shape.tangled.is_empty() {
                return Ok(shape);
            }
            shape.tangled.iter().try_for_each(|id| machine.forget_contents(*id, false, None))?;
        }
    }

    /// Once no path is left: whether the summaries really are a proof.
    pub fn is_proof(&self, machine: &mut Machine) -> bool {
        check::covers_all_arrivals(self, machine)
    }

    /// Shows what covering the states does not: that no loop hangs, and that the stack holds the
    /// recursion. Tells whether it is only known of some loop that the inputs have a say in its
    /// exit. `is_blurred` says that merging has replaced values by ranges.
    pub fn rule_out_endless_runs(
        &self,
        machine: &mut Machine,
        is_blurred: bool,
    ) -> Result<bool, Gap> {
        machine.set_solver_effort(machine.solver.effort().max(LEAST_FINAL_EFFORT));
        depth::rule_out_overflow(self, machine).map_err(|call| Gap {
            reason: Reason::UnboundedRecursion,
            position: Some(machine.position_of(call)),
        })?;
        if !machine.rules.reports_hangs {
            return Ok(false);
        }
        progress::rule_out_hangs(self, machine, is_blurred)
            .map_err(|looping| looping.doubt(machine))
    }

    pub fn states(&self) -> u64 {
        self.summaries.len() as u64
    }

    pub fn closed_loops(&self, machine: &mut Machine) -> Vec<ClosedLoop> {
        let mut by_loop = BTreeMap::<Site, Vec<&Summary>>::new();
        for summary in &self.summaries {
            let site = summary.site();
            if !machine.program.function(site.function).is_library {
                by_loop.entry(site).or_default().push(summary);
            }
        }
        let closed = by_loop.into_iter().filter_map(|(site, summaries)| {
            let closed_paths = summaries.iter().map(|summary| summary.closed_paths).sum();
            let general = summaries
                .iter()
                .filter(|summary| summary.version > 0)
                .max_by_key(|summary| summary.closed_paths);
            (closed_paths > 0).then(|| ClosedLoop {
                position: machine.position_of(Site { pc: allpaths_ir::Pc(site.pc.0 - 1), ..site }),
                function: machine.program.function(site.function).name.to_string(),
                states: summaries.len() as u64,
                closed_paths,
                invariant: general.map(|summary| names::invariant(machine, summary)),
                induction_depth: self.precision.induction_depth,
            })
        });
        closed.collect()
    }
}

impl Head {
    /// For each leaf, its value if that still has summaries of its own.
    fn kept_values(&mut self, machine: &Machine, shape: &Shape, most: usize) -> Vec<Option<Value>> {
        let kept = |leaf: &crate::joining::Leaf| {
            let class = |id| machine.state.heap.get(id).expect("the walk met this object").class;
            let role = leaf
                .place
                .member()
                .map_or(Role::Register(leaf.place), |(id, member)| Role::Member(class(id), member));
            let (value, seen) =
                (leaf.value.with_object(None), self.values_seen.entry(role).or_default());
            if value.is_concrete() && seen.len() < most {
                seen.insert(value);
            }
            seen.contains(&value).then_some(value)
        };
        if most == 0 { Vec::new() } else { shape.leaves.iter().map(kept).collect() }
    }
}
