//! A proof attempt that keeps its paths abreast, so that it can merge them where they meet and
//! generalise their loops.
//!
//! Unlike the plain explorer it gives up at the first thing it cannot settle, since another attempt
//! may do better.

use super::{findings::Findings, recipes::Recipe};
use crate::{
    ClosedLoop, Machine, Pause, Reason, State, Statistics, Step, Stop, Work,
    invariants::{Generaliser, Recursion},
    joining::{Agenda, Merging, Shaper, merge_all},
    machine::{Numbering, Pool},
};
use allpaths_ir::{Instr, Pc};
use allpaths_smt::Answer;
use std::collections::VecDeque;

const QUANTUM: u64 = 5_000;
/// A path that forks this deep is searched for recursion, and one that is ten times as deep in any
/// case.
const DEEP: usize = 12;
const FIRST_ROUNDS: u32 = 3;
/// A branch gets little effort, since taking both sides is always sound. A violation gets more.
const BRANCH_EFFORT: u32 = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Running,
    Proved,
    Failed,
}

pub(super) struct OrderedAttempt {
    recipe: Recipe,
    agenda: Agenda,
    /// Without generalising, paths that are deep in a loop wait here until those that left it have
    /// finished.
    deferred: Vec<Box<State>>,
    most_rounds: u32,
    undecided: VecDeque<Undecided>,
    shaper: Shaper,
    generaliser: Option<Generaliser>,
    recursion_at_start: Recursion,
    pool: Pool,
    pooled_classes_at_start: usize,
    statistics: Statistics,
    pub spent: Work,
    /// Whether a path has come to the program's end, other than by giving up when a request failed.
    pub has_complete_run: bool,
    /// Whether its proof shows of some loop only that the inputs have a say in whether it is left.
    pub rests_on_steering: bool,
}

/// A violation that the solver has neither confirmed nor refuted with so much effort.
struct Undecided {
    state: Box<State>,
    stop: Stop,
    effort: u32,
    retry_at: Work,
}

/// How a turn ended, if the path did not stop.
enum Turn {
    /// With the end of the loop that it has just jumped back in.
    Waits(Option<Pc>),
    Deferred,
    Closed,
}

impl OrderedAttempt {
    pub fn new(machine: &Machine, recipe: Recipe) -> OrderedAttempt {
        OrderedAttempt::knowing(machine, recipe, Recursion::default())
    }

    fn knowing(machine: &Machine, recipe: Recipe, recursion: Recursion) -> OrderedAttempt {
        let mut agenda = Agenda::default();
        agenda.add(machine.initial_state(), None);
        OrderedAttempt {
            recipe,
            agenda,
            deferred: Vec::new(),
            most_rounds: FIRST_ROUNDS,
            undecided: VecDeque::new(),
            shaper: Shaper::default(),
            generaliser: recipe
                .generalising
                .map(|precision| Generaliser::new(precision, recursion.clone())),
            recursion_at_start: recursion,
            pool: Pool::default(),
            pooled_classes_at_start: 0,
            statistics: Statistics::default(),
            spent: Work::default(),
            has_complete_run: false,
            rests_on_steering: false,
        }
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            states: self.generaliser.as_ref().map_or(0, Generaliser::states),
            ..self.statistics
        }
    }

    pub fn closed_loops(&self, machine: &mut Machine) -> Vec<ClosedLoop> {
        self.generaliser
            .as_ref()
            .map(|generaliser| generaliser.closed_loops(machine))
            .unwrap_or_default()
    }

    fn induction_depth(&self) -> u32 {
        self.recipe.generalising.map_or(0, |precision| precision.induction_depth)
    }

    /// Whether its paths are real ones, so that a violation can be replayed.
    fn is_exact(&self) -> bool {
        self.generaliser.is_none() && self.recipe.merging != Some(Merging::Coarse)
    }

    /// `effort` is for the queries that the attempt fails without.
    pub fn work(
        &mut self,
        machine: &mut Machine,
        findings: &mut Findings,
        until: Work,
        effort: u32,
    ) -> Status {
        let (start, spent) = (machine.work(), self.spent);
        machine.pool = std::mem::take(&mut self.pool);
        let status = self.work_with_pool(machine, findings, until, effort);
        (self.pool, self.spent) =
            (std::mem::take(&mut machine.pool), spent + (machine.work() - start));
        status
    }

    fn start_again(&mut self, machine: &mut Machine) {
        let recursion =
            self.generaliser.take().map(|generaliser| generaliser.recursion).unwrap_or_default();
        *self = OrderedAttempt::knowing(machine, self.recipe, recursion);
        (machine.pool.has_grown, self.pooled_classes_at_start) = (false, machine.pool.classes());
    }

    fn work_with_pool(
        &mut self,
        machine: &mut Machine,
        findings: &mut Findings,
        until: Work,
        effort: u32,
    ) -> Status {
        (machine.is_coarse, machine.numbering) = (self.recipe.is_coarse, Numbering::Sorted);
        while machine.work() < until && !machine.is_interrupted() {
            machine.set_solver_effort(
                if self.is_exact() || self.recipe.merging == Some(Merging::Coarse) {
                    BRANCH_EFFORT
                } else {
                    effort
                },
            );
            if self.has_learnt(machine) {
                self.start_again(machine);
            }
            let is_idle = self.agenda.is_empty() && self.deferred.is_empty();
            if let Some(mut hard) =
                self.undecided.pop_front_if(|hard| is_idle || machine.work() > hard.retry_at)
            {
                let Some(effort) = hard.effort.checked_mul(4) else { return Status::Failed };
                if !machine.with_state(&mut hard.state, |machine| {
                    self.is_harmless(machine, findings, &hard.stop, effort)
                }) {
                    return Status::Failed;
                }
                continue;
            }
            let Some(mut state) = self.next_state(machine) else {
                let Some(generaliser) = &mut self.generaliser else { return Status::Proved };
                match generaliser.resume_callers(machine) {
                    Ok(callers) if !callers.is_empty() => {
                        callers.into_iter().for_each(|caller| self.agenda.add(caller, None))
                    }
                    Ok(_) if machine.pool.has_grown => self.start_again(machine),
                    Ok(_) if generaliser.is_proof(machine) => {
                        let is_blurred = self.recipe.merging == Some(Merging::Coarse);
                        match generaliser.rule_out_endless_runs(machine, is_blurred) {
                            Ok(rests_on_steering) => self.rests_on_steering = rests_on_steering,
                            Err(doubt) => {
                                findings
                                    .doubts
                                    .extend((!findings.doubts.contains(&doubt)).then_some(doubt));
                                return Status::Failed;
                            }
                        }
                        return Status::Proved;
                    }
                    _ => return Status::Failed,
                }
                continue;
            };
            let steps = state.history.steps;
            let turn = machine.with_state(&mut state, |machine| match self.take_turn(machine) {
                Err(stop) => {
                    self.is_harmless(machine, findings, &stop, effort).then_some(Turn::Closed)
                }
                Ok(turn) => Some(turn),
            });
            self.statistics.steps += state.history.steps - steps;
            let forks = std::mem::take(&mut machine.forks);
            machine.own_work += Work::ordering(state.stack.depth()) * (1 + forks.len() as u64);
            let has_too_many_symbols =
                state.history.inputs.max(state.history.unknowns) > Numbering::MOST_SORTED;
            match turn
                .filter(|_| std::mem::take(&mut machine.gaps).is_empty() && !has_too_many_symbols)
            {
                Some(Turn::Waits(loop_end)) => self.agenda.add(state, loop_end),
                Some(Turn::Deferred) => self.deferred.push(state),
                Some(Turn::Closed) => self.statistics.paths += 1,
                None => {
                    machine.gaps.clear();
                    if !self.has_learnt(machine) {
                        return Status::Failed;
                    }
                }
            }
            for fork in forks {
                let loop_end = loop_jumped_back_in(machine, &fork, machine.fork_site_pc());
                self.agenda.add(fork, loop_end);
            }
        }
        Status::Running
    }

    /// Whether it has found more to summarise than it started with.
    fn has_learnt(&self, machine: &Machine) -> bool {
        machine.pool.classes() != self.pooled_classes_at_start
            || self.generaliser.as_ref().is_some_and(|own| own.recursion != self.recursion_at_start)
    }

    fn next_state(&mut self, machine: &mut Machine) -> Option<Box<State>> {
        if self.agenda.is_empty() && !self.deferred.is_empty() {
            self.most_rounds += self.most_rounds / 2;
            self.deferred.drain(..).for_each(|state| self.agenda.add(state, None));
        }
        self.agenda.take(|meeting| {
            if let Some(generaliser) = &self.generaliser {
                meeting.states.retain(|state| !generaliser.is_stale(state.history.origin));
            }
            if let Some(merging) =
                self.recipe.merging.filter(|_| meeting.states.len() > 1 && !meeting.is_merged)
            {
                merge_all(machine, &mut self.shaper, merging, &mut meeting.states);
                meeting.is_merged = true;
            }
        })
    }

    fn take_turn(&mut self, machine: &mut Machine) -> Step<Turn> {
        let mut fuel = QUANTUM;
        while fuel > 0 {
            let (depth, pc) = (machine.state.stack.depth(), machine.state.stack.top().pc);
            let pause = match self
                .generaliser
                .as_mut()
                .filter(|generaliser| !generaliser.recursion.is_empty())
            {
                Some(generaliser) => {
                    generaliser.recursion.watch_writes(machine, generaliser.precision.pools)?;
                    let pause = machine.step()?;
                    if generaliser.closes_call(
                        machine,
                        &mut self.shaper,
                        machine.state.stack.depth() > depth,
                    )? {
                        return Ok(Turn::Closed);
                    }
                    pause
                }
                // A path that is alone need not look out for others.
                None if self.agenda.is_empty() => Some(machine.run(&mut fuel)?),
                None => machine.step()?,
            };
            fuel = fuel.saturating_sub(1);
            if let Some(generaliser) = &mut self.generaliser
                && machine.state.stack.depth()
                    > if pause == Some(Pause::Forked) { DEEP } else { 10 * DEEP }
                && generaliser.recursion.learn_from_stack(machine)
            {
                if !generaliser.precision.summarises_recursion {
                    generaliser.recursion = Recursion::default();
                    return Err(Stop::unsupported("the recursion goes too deep"));
                }
                break;
            }
            match pause {
                Some(Pause::LoopHead) => match self.pass_head(machine)? {
                    Some(turn) => return Ok(turn),
                    None => continue,
                },
                Some(Pause::Forked)
                    if self.generaliser.is_none() && depth > 8 + self.most_rounds as usize =>
                {
                    return Ok(Turn::Deferred);
                }
                Some(_) => break,
                None => {}
            }
            let state = &machine.state;
            let loop_end =
                loop_jumped_back_in(machine, state, pc).filter(|_| state.stack.depth() == depth);
            let is_meeting_point = self.recipe.merging.is_some()
                && machine.function().is_meeting_point(state.stack.top().pc);
            if is_meeting_point || loop_end.is_some() {
                machine.own_work += Work::ordering(depth);
                if self.agenda.has_one_behind(&machine.state, loop_end) {
                    return Ok(Turn::Waits(loop_end));
                }
            }
        }
        Ok(Turn::Waits(None))
    }

    fn pass_head(&mut self, machine: &mut Machine) -> Step<Option<Turn>> {
        if let Some(generaliser) = &mut self.generaliser {
            // Even a path that goes on waits: those from the summary's earlier version are dropped
            // first.
            return Ok(Some(if generaliser.closes(machine, &mut self.shaper)? {
                Turn::Closed
            } else {
                Turn::Waits(None)
            }));
        }
        let history = &mut machine.state.history;
        history.heads.to_skip = QUANTUM as u32;
        history.rounds += 1;
        Ok((history.rounds > self.most_rounds).then_some(Turn::Deferred))
    }

    /// Whether the attempt can go on after a path has stopped like this.
    fn is_harmless(
        &mut self,
        machine: &mut Machine,
        findings: &mut Findings,
        stop: &Stop,
        effort: u32,
    ) -> bool {
        machine.set_solver_effort(if self.recipe.merging == Some(Merging::Coarse) {
            BRANCH_EFFORT
        } else {
            effort
        });
        let before = machine.work();
        match stop {
            Stop::Exit | Stop::Infeasible => {
                let has_exited = matches!(stop, Stop::Exit);
                self.has_complete_run |= has_exited && !machine.state.history.stretch.has_failed;
                if let Some(generaliser) =
                    self.generaliser.as_mut().filter(|_| machine.rules.reports_hangs)
                    && (has_exited || !machine.is_in_starting_loop())
                {
                    generaliser.note_departure(&machine.state);
                }
                true
            }
            Stop::Violation(violation)
                if machine
                    .state
                    .history
                    .induction
                    .assumes(violation.kind, self.induction_depth()) =>
            {
                true
            }
            Stop::Violation(violation) if self.is_exact() => {
                match findings.confirm(machine, violation) {
                    Err(Reason::SolverGaveUp(_)) => {
                        let retry_at = machine.work() + (machine.work() - before) * 4;
                        self.undecided.push_back(Undecided {
                            state: machine.state.clone(),
                            stop: stop.clone(),
                            effort,
                            retry_at,
                        });
                        true
                    }
                    result => result.is_ok(),
                }
            }
            _ if machine.state.constraints.is_certain() => false,
            _ => matches!(
                machine.solver.solve(&mut machine.terms, &machine.state.constraints),
                Answer::Unsat
            ),
        }
    }
}

/// The end of the loop whose head the state is at, if it came from `from`, which lies within that
/// loop.
fn loop_jumped_back_in(machine: &Machine, state: &State, from: Pc) -> Option<Pc> {
    let frame = state.stack.top();
    let function = machine.program.function(frame.function);
    let Instr::LoopHead { id } = function.code[frame.pc.index()] else { return None };
    (from >= frame.pc).then(|| function.loops[id.index()].end)
}
