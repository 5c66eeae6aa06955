//! One attempt to follow every path to its end, or to a state that another has reached.
//!
//! Paths take turns, fewest branches first: that finds the shortest counterexample, and an endless
//! path starves no other. The attempt is a proof if it runs out of paths with no gap.

use super::{Options, Technique, findings::Findings, tree::Tree};
use crate::{
    ClosedLoop, Ending, Gap, Machine, Pause, Reason, Site, State, Statistics, Step, Stop, Work,
    hangs::is_meant_to_be_endless, machine::Numbering, matching::Matcher,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// Instructions in one turn.
const QUANTUM: u64 = 20_000;
/// With more paths waiting than this, most turns go to the newest, which keeps a wide search within
/// memory.
const WIDE: usize = 50_000;
/// Turns that a coarse attempt goes on for, once it cannot be a proof.
const GRACE: u64 = 32;

pub(super) struct Explorer {
    waiting: VecDeque<Box<State>>,
    pub matcher: Option<Matcher>,
    /// Whether models may approximate.
    pub is_coarse: bool,
    /// Conflicts that the solver may spend on a query.
    pub effort: u32,
    /// The turn in which an approximation first led to a gap.
    too_coarse_since: Option<u64>,
    pub gaps: Vec<Gap>,
    /// Sampled.
    pub forks_by_site: FxHashMap<Site, u64>,
    pub tree: Option<Tree>,
    /// Whether a path has come to the program's end, other than by giving up when a request failed.
    pub has_complete_run: bool,
    statistics: Statistics,
    closed_paths: u64,
    turns: u64,
}

/// How a turn ended, if the path did not stop.
enum Turn {
    Waits,
    Closed,
}

const FORK_SAMPLING: u64 = 7;

impl Explorer {
    pub fn new(machine: &Machine, options: &Options, is_coarse: bool, effort: u32) -> Explorer {
        Explorer {
            waiting: [machine.initial_state()].into(),
            matcher: options.uses(Technique::LoopStateMatching).then(Matcher::new),
            is_coarse,
            effort,
            too_coarse_since: None,
            gaps: Vec::new(),
            forks_by_site: FxHashMap::default(),
            tree: options.surveys.then(Tree::new),
            has_complete_run: false,
            statistics: Statistics::default(),
            closed_paths: 0,
            turns: 0,
        }
    }

    pub fn give_up(&mut self, reason: Reason) {
        self.waiting.clear();
        self.gaps.push(Gap { reason, position: None });
    }

    /// Whether to start again without approximations. Another path nearby often still ends in a
    /// real violation.
    pub fn is_too_coarse(&self) -> bool {
        self.too_coarse_since
            .is_some_and(|since| self.waiting.is_empty() || self.turns > since + GRACE)
    }

    pub fn open_paths(&self) -> usize {
        self.waiting.len()
    }

    /// The caller answers for them from now on.
    #[must_use]
    pub fn take_paths(&mut self) -> Vec<Box<State>> {
        self.matcher.iter_mut().for_each(Matcher::forget_open_states);
        self.waiting.drain(..).collect()
    }

    pub fn add_paths(&mut self, paths: impl Iterator<Item = Box<State>>) {
        self.waiting.extend(paths);
    }

    pub fn forget_states(&mut self) {
        self.matcher.iter_mut().for_each(|matcher| *matcher = Matcher::new());
    }

    pub fn forget_statistics(&mut self) {
        self.statistics = Statistics::default();
    }

    pub fn loops(&self, machine: &Machine) -> Vec<ClosedLoop> {
        self.matcher.iter().flat_map(|matcher| matcher.closed_loops(machine)).collect()
    }

    pub fn is_matching_often(&self) -> bool {
        4 * self.closed_paths > self.statistics.paths + self.waiting.len() as u64
    }

    pub fn has_forked(&self) -> bool {
        self.statistics.paths + self.waiting.len() as u64 > 1
    }

    /// Whether matching keeps the search narrow, so that it may well come to an end.
    pub fn is_closing_paths(&self) -> bool {
        self.matcher.is_some()
            && 20 * (self.waiting.len() as u64) < self.statistics.paths
            && self.waiting.len() > 8
    }

    pub fn statistics(&self) -> Statistics {
        Statistics { states: self.matcher.as_ref().map_or(0, Matcher::states), ..self.statistics }
    }

    /// Gives turns until the machine has done `until` work in all, or there is nothing more to do.
    pub fn work(&mut self, machine: &mut Machine, findings: &mut Findings, until: Work) {
        (machine.is_coarse, machine.numbering) = (self.is_coarse, Numbering::Plain);
        machine.set_solver_effort(self.effort);
        while machine.work() < until && !findings.is_enough() && !machine.is_interrupted() {
            self.turns += 1;
            let takes_newest = self.waiting.len() > WIDE && !self.turns.is_multiple_of(64);
            let Some(mut state) =
                (if takes_newest { self.waiting.pop_back() } else { self.waiting.pop_front() })
            else {
                return;
            };
            std::mem::swap(&mut machine.state, &mut state);
            let steps_before = machine.state.history.steps;
            let turn = self.take_turn(machine);
            self.statistics.steps += machine.state.history.steps - steps_before;
            let ending = match &turn {
                Ok(Turn::Waits) => Ending::Open,
                Ok(Turn::Closed) => Ending::Closed,
                Err(stop) => self.account_for(machine, findings, stop),
            };
            if let Some(tree) = &mut self.tree {
                tree.note_turn(machine, ending);
            }
            while let Some((reason, site)) = machine.gaps.pop() {
                self.leave_gap(machine, reason, site);
            }
            std::mem::swap(&mut machine.state, &mut state);
            self.queue_forks(machine);
            if let Ok(Turn::Waits) = turn {
                self.waiting.push_back(state);
            } else {
                self.statistics.paths += 1;
                machine.recycle(state);
            }
            if self.waiting.is_empty() && !findings.is_enough() {
                self.account_for_traps(machine, findings);
            }
        }
    }

    /// Each cycle of states that no input leads out of is meant to be so, or is a finding, or a
    /// gap.
    fn account_for_traps(&mut self, machine: &mut Machine, findings: &mut Findings) {
        let mut judged = FxHashSet::default();
        for trap in
            self.matcher.iter_mut().flat_map(|matcher| matcher.traps.take()).collect::<Vec<_>>()
        {
            if findings.is_enough() || !judged.insert(trap.looping) {
                continue;
            }
            let result = match trap.witness {
                Some(witness)
                    if is_meant_to_be_endless(machine, &witness, trap.looping) == Some(true) =>
                {
                    Ok(())
                }
                _ if machine.accepts_hang_of(trap.looping) => Ok(()),
                Some(mut witness) => {
                    if witness.history.is_approximate {
                        self.too_coarse_since.get_or_insert(self.turns);
                    }
                    machine.with_state(&mut witness, |machine| findings.confirm_hang(machine))
                }
                None => Err(Reason::MayHang),
            };
            self.gaps.extend(result.err().map(|_| trap.looping.doubt(machine)));
        }
    }

    fn take_turn(&mut self, machine: &mut Machine) -> Step<Turn> {
        let mut fuel = QUANTUM;
        while machine.run(&mut fuel)? == Pause::LoopHead {
            match &mut self.matcher {
                Some(matcher) => {
                    if matcher.closes(machine)? {
                        self.closed_paths += 1;
                        return Ok(Turn::Closed);
                    }
                }
                None => machine.state.history.heads.to_skip = u32::MAX,
            }
        }
        if self.turns.is_multiple_of(FORK_SAMPLING) && !machine.forks.is_empty() {
            *self.forks_by_site.entry(machine.fork_site()).or_default() += FORK_SAMPLING;
        }
        Ok(Turn::Waits)
    }

    fn queue_forks(&mut self, machine: &mut Machine) {
        while let Some(fork) = machine.forks.pop() {
            self.waiting.push_back(fork);
        }
    }

    /// Every way for a path to stop is either harmless, or a finding, or a gap.
    fn account_for(
        &mut self,
        machine: &mut Machine,
        findings: &mut Findings,
        stop: &Stop,
    ) -> Ending {
        if let Some(matcher) = &mut self.matcher
            && !(matches!(stop, Stop::Infeasible) && machine.is_in_starting_loop())
        {
            matcher.traps.escape(&machine.state);
        }
        let reason = match stop {
            Stop::Exit => {
                self.has_complete_run |= !machine.state.history.stretch.has_failed;
                return Ending::Exit;
            }
            Stop::Infeasible => return Ending::Infeasible,
            Stop::Violation(violation) => match findings.confirm(machine, violation) {
                Ok(()) if findings.counterexamples.is_empty() => return Ending::Infeasible,
                Ok(()) => return Ending::Violation,
                Err(reason) => reason,
            },
            Stop::Abandoned(reason) => reason.clone(),
            Stop::Fault(fault) => Reason::Internal(format!("{fault:?} was not handled")),
        };
        self.leave_gap(machine, reason, machine.user_site());
        Ending::Abandoned
    }

    fn leave_gap(&mut self, machine: &Machine, reason: Reason, site: Site) {
        if machine.state.history.is_approximate {
            self.too_coarse_since.get_or_insert(self.turns);
        }
        if self.gaps.len() < 16 && self.gaps.iter().all(|gap| gap.reason != reason) {
            self.gaps.push(Gap { reason, position: Some(machine.position_of(site)) });
        }
    }
}
