//! Follows a loop from one state on all inputs, to see whether anything leads out of it, and
//! whether it is in touch with the world outside.
//!
//! A concrete run that stands inside the loop, with a probe that finds no way out from its state,
//! is the counterexample of a hang.

use super::exits::Exits;
use crate::limits::{LEAST_PROBE_WORK, PROBE_CONFLICTS, PROBE_TURN};
use allpaths_ir::{Callee, Pc};
use allpaths_machine::{
    ActiveLoop, Contact, Machine, Mode, Numbering, Offshoot, Path, Pause, Running, State, Step,
    Stop, Violation, ViolationKind, Work,
};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

pub(crate) const NO_WAY_OUT: &str =
    "the loop has no way out, and neither reads nor writes anything outside the program";

/// How a probe closes the loops that it meets.
pub trait Closer {
    type Extra: Clone + Default;

    /// Whether models may approximate.
    const APPROXIMATES: bool;

    /// Whether the running path, which has just passed a loop head, need not go on.
    fn closes(&mut self, running: &mut Running<Self::Extra>) -> Step<bool>;

    /// Whether a more general path has replaced this one.
    fn is_stale(&self, _path: &Self::Extra) -> bool {
        false
    }

    /// Whether the path stands for states that the loop may not reach.
    fn has_widened(&self, _path: &Self::Extra) -> bool {
        false
    }
}

#[derive(Debug)]
pub enum Fate {
    Hangs(Violation),
    /// It is written never to end, and is in touch with the outside or ends `main`.
    IsMeantToBeEndless,
    MayLeave,
    Undecided,
}

/// Whether a loop is written to go on for ever, even if it may also be left. `None` if that stays
/// open.
pub fn is_meant_to_be_endless(
    machine: &mut Machine,
    state: &State,
    looping: ActiveLoop,
    closer: impl Closer,
) -> Option<bool> {
    let mut probe = Probe { goes_on_past_exits: true, ..Probe::new(machine, state, looping) };
    if probe.is_meant_to_be_endless() {
        return Some(true);
    }
    match probe.run(machine, state, closer, machine.work()) {
        Fate::Undecided => None,
        fate => Some(matches!(fate, Fate::IsMeantToBeEndless)),
    }
}

/// The same from the general states inside a loop. Together their stretches are all of its rounds,
/// so each is followed only to its next head.
pub(super) fn stretches_show_intent(
    machine: &mut Machine,
    starts: &[&State],
    looping: ActiveLoop,
) -> bool {
    let Some(first) = starts.first() else { return false };
    let mut probe = Probe { goes_on_past_exits: true, ..Probe::new(machine, first, looping) };
    let budget = machine.work();
    for start in starts {
        if probe.is_meant_to_be_endless() {
            break;
        }
        probe.run_as_it_is(machine, Box::new(State::clone(start)), AtNextHead, budget);
    }
    probe.is_meant_to_be_endless()
}

struct AtNextHead;

impl Closer for AtNextHead {
    type Extra = ();
    const APPROXIMATES: bool = true;

    fn closes(&mut self, _: &mut Running<()>) -> Step<bool> {
        Ok(true)
    }
}

pub struct Probe {
    looping: ActiveLoop,
    exits: Exits,
    goes_on_past_exits: bool,
    /// Whether the last run has followed more states than the loop can reach.
    pub has_widened: bool,
    /// Whether a path of the last run has come round. If assumptions end them all, nothing goes on
    /// for ever.
    has_come_round: bool,
    /// Whether one has been at its own head. Otherwise only inner loops have come round.
    has_met_head: bool,
    reads_input: bool,
    touches_outside: bool,
    /// The instructions at which a path left the loop after a request had failed.
    failure_exits: FxHashSet<Pc>,
}

/// How one step ended for a path.
enum Move {
    GoesOn,
    Ends,
    Decides(Fate),
}

impl Probe {
    /// `state` is inside the loop.
    pub fn new(machine: &Machine, state: &State, looping: ActiveLoop) -> Probe {
        Probe {
            looping,
            exits: Exits::of(machine, &state.stack, looping),
            goes_on_past_exits: false,
            has_widened: false,
            has_come_round: false,
            has_met_head: false,
            reads_input: false,
            touches_outside: false,
            failure_exits: FxHashSet::default(),
        }
    }

    fn is_meant_to_be_endless(&self) -> bool {
        (self.reads_input || self.touches_outside || self.exits.ends_main)
            && !self.exits.has_way_out(self.reads_input, &self.failure_exits)
    }

    /// What earlier runs have seen of the loop still counts.
    pub fn run<C: Closer>(
        &mut self,
        machine: &mut Machine,
        state: &State,
        closer: C,
        budget: Work,
    ) -> Fate {
        let mut start = Box::new(state.clone());
        start.history.forget_searches();
        self.run_as_it_is(machine, start, closer, budget)
    }

    fn run_as_it_is<C: Closer>(
        &mut self,
        machine: &mut Machine,
        state: Box<State>,
        mut closer: C,
        budget: Work,
    ) -> Fate {
        let start = Path { state, extra: C::Extra::default() };
        (self.has_widened, self.has_come_round, self.has_met_head) = (false, false, false);
        let until = machine.work() + budget.max(LEAST_PROBE_WORK);
        let mut mode = Mode {
            is_probing: true,
            approximates: C::APPROXIMATES,
            // Widening compares paths, so a symbol must not have another width on another path.
            numbering: Numbering::Sorted,
            summary_nodes: machine.mode.summary_nodes.clone(),
            ..Mode::default()
        };
        let fate = machine.aside(&mut mode, |machine| {
            machine.with_conflict_budget_up_to(PROBE_CONFLICTS, |machine| {
                self.explore(machine, start, &mut closer, until)
            })
        });
        fate.unwrap_or_else(|| {
            let message = match (self.exits.is_empty(), self.reads_input) {
                (true, _) => NO_WAY_OUT,
                (false, true) => {
                    "the loop never ends: nothing that it reads changes whether it leaves"
                }
                (false, false) => "the loop never ends: its condition for leaving never comes true",
            };
            Fate::Hangs(self.looping.hang(machine, message))
        })
    }

    /// `None` if every path stays inside the loop.
    fn explore<C: Closer>(
        &mut self,
        machine: &mut Machine,
        start: Path<C::Extra>,
        closer: &mut C,
        until: Work,
    ) -> Option<Fate> {
        let mut waiting = VecDeque::from([start]);
        while let Some(mut path) = waiting.pop_front() {
            if path.state.history.has_too_many_symbols()
                || machine.work() > until
                || machine.is_interrupted()
            {
                return Some(Fate::Undecided);
            }
            if closer.is_stale(&path.extra) {
                continue;
            }
            let has_failed = path.state.history.stretch.has_failed;
            let (mut last, others) = (Move::GoesOn, waiting.len());
            for _ in 0..PROBE_TURN {
                last = self.step(machine, &mut path, closer, &mut waiting);
                // The shortest way out is found first if paths take turns at every fork.
                let gives_way = !has_failed
                    && (waiting.len() > others || path.state.history.stretch.has_failed);
                if gives_way || !matches!(last, Move::GoesOn) {
                    break;
                }
            }
            match last {
                _ if self.is_meant_to_be_endless() => return Some(Fate::IsMeantToBeEndless),
                Move::Decides(fate) if !self.goes_on_past_exits => return Some(fate),
                Move::GoesOn if !has_failed => waiting.push_back(path),
                _ => {}
            }
        }
        let stays = !self.goes_on_past_exits && self.has_come_round && self.has_met_head;
        (!stays).then_some(Fate::MayLeave)
    }

    /// Runs one instruction of the path, unless that has left the loop.
    fn step<C: Closer>(
        &mut self,
        machine: &mut Machine,
        path: &mut Path<C::Extra>,
        closer: &mut C,
        waiting: &mut VecDeque<Path<C::Extra>>,
    ) -> Move {
        let Some(pc) = self.position(&path.state) else { return Move::Decides(Fate::MayLeave) };
        let is_at_head = path.state.stack.top().site() == self.looping.head;
        if path.state.history.stretch.has_failed && is_at_head {
            return Move::Ends;
        }
        self.has_met_head |= is_at_head;
        let mut has_gap = false;
        let turn = machine.drive(path, |running| running.step_past(ViolationKind::OVERFLOW));
        let stepped = turn.settle(|machine, offshoot| match offshoot {
            Offshoot::Fork(fork) => {
                self.note(machine, closer, &fork, pc);
                if !fork.state.history.stretch.has_failed || self.position(&fork.state).is_some() {
                    waiting.push_back(fork);
                }
            }
            Offshoot::Gap(..) => has_gap = true,
        });
        self.note(machine, closer, path, pc);
        let has_failed = path.state.history.stretch.has_failed;
        let is_closed = match stepped {
            Ok(Some(Pause::LoopHead)) if !has_failed => machine
                .drive(path, |running| closer.closes(running))
                .settle(|_, offshoot| match offshoot {
                    Offshoot::Fork(fork) => waiting.push_back(fork),
                    Offshoot::Gap(..) => has_gap = true,
                }),
            stepped => stepped.map(|_| false),
        };
        match is_closed.map_err(|stop| *stop) {
            Err(Stop::Exit) if has_failed => {
                self.failure_exits.insert(pc);
                Move::Ends
            }
            Ok(false) if has_failed && self.position(&path.state).is_some() => Move::GoesOn,
            _ if has_failed => Move::Ends,
            _ if has_gap => Move::Decides(Fate::Undecided),
            Ok(false) => Move::GoesOn,
            Ok(true) => {
                self.has_come_round = true;
                Move::Ends
            }
            Err(Stop::Infeasible) => Move::Ends,
            Err(Stop::Exit) => Move::Decides(Fate::MayLeave),
            Err(_) => Move::Decides(Fate::Undecided),
        }
    }

    /// Where the loop's frame stands, if the path is inside the loop.
    fn position(&self, state: &State) -> Option<Pc> {
        self.looping.position_in(&state.stack).filter(|pc| self.exits.is_in_body(*pc))
    }

    /// Learns from a path that has just made a step. The loop's frame stood at `from` before it.
    fn note<C: Closer>(&mut self, machine: &Machine, closer: &C, path: &Path<C::Extra>, from: Pc) {
        let (state, language) = (&path.state, machine.language);
        let (stretch, top) = (state.history.stretch, state.stack.top());
        self.has_widened |= state.history.is_approximate || closer.has_widened(&path.extra);
        if !stretch.has_failed {
            self.reads_input |= stretch.has_read_input;
            self.touches_outside |= top.pc == Pc(0)
                && language.contact(Callee::Function(top.function)) == Some(Contact::InputOutput);
            self.touches_outside |= language.is_volatile(machine.program.location(top.site()));
        } else if self.position(state).is_none() {
            self.failure_exits.insert(from);
        }
    }
}
