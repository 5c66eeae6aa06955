//! Follows a loop from one state on all inputs, to see whether anything leads out of it.
//!
//! This is a small proof of its own. A concrete run that stands inside the loop, with such a proof
//! from its state, is the counterexample of a hang.

use super::{ActiveLoop, Exits};
use crate::{
    Contact, Machine, Pause, State, Stop, Violation, ViolationKind, Work,
    invariants::{Generaliser, Origin, Precision},
    joining::Shaper,
    machine::Numbering,
    matching::Matcher,
};
use allpaths_ir::{Callee, Pc};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

const LEAST_BUDGET: Work = Work(3_000_000);
/// After a failure, a path is followed this far to see where it leaves the loop.
const STEPS_AFTER_FAILURE: u32 = 5_000;
const QUANTUM: u32 = 5_000;
const SOLVER_EFFORT: u32 = 1_000;
/// A path deep in a recursion can be inside any number of loops.
const MOST_LOOPS_AROUND: usize = 8;

#[derive(Debug)]
enum Fate {
    Hangs(Violation),
    /// It is written never to end, and is in touch with the outside or ends `main`.
    IsMeantToBeEndless,
    MayLeave,
    Undecided,
}

/// The hang that a path is caught in, if one can be shown.
pub(crate) fn find_hang(
    machine: &mut Machine,
    state: &State,
    budget: Work,
) -> Option<(ActiveLoop, Violation)> {
    let loops: Vec<_> =
        ActiveLoop::around(&machine.program, &state.stack).take(MOST_LOOPS_AROUND).collect();
    for looping in loops {
        match probe(machine, state, looping, budget) {
            Fate::Hangs(hang) => {
                return (!machine.accepts(&hang, false)).then_some((looping, hang));
            }
            Fate::IsMeantToBeEndless => return None,
            Fate::MayLeave | Fate::Undecided => {}
        }
    }
    None
}

/// What becomes of a loop that the state is inside.
fn probe(machine: &mut Machine, state: &State, looping: ActiveLoop, budget: Work) -> Fate {
    let mut probe = Probe::new(machine, state, looping);
    let mut fate = Fate::Undecided;
    for closer in [
        Closer::general(Precision::RANGES),
        Closer::exact(),
        Closer::general(Precision::FEW_VALUES),
    ] {
        fate = probe.run(machine, state, closer, budget);
        // A way out that was found before anything was generalised is no accident of this closer.
        let is_left = matches!(fate, Fate::MayLeave) && !probe.has_generalised;
        if is_left || matches!(fate, Fate::Hangs(_) | Fate::IsMeantToBeEndless) {
            break;
        }
    }
    fate
}

/// Whether a loop is written to go on for ever, even if it may also be left. `None` if that stays
/// open.
pub(crate) fn is_meant_to_be_endless(
    machine: &mut Machine,
    state: &State,
    looping: ActiveLoop,
) -> Option<bool> {
    let mut probe = Probe { goes_on_past_exits: true, ..Probe::new(machine, state, looping) };
    if probe.is_meant_to_be_endless() {
        return Some(true);
    }
    match probe.run(machine, state, Closer::general(Precision::RANGES), machine.work()) {
        Fate::Undecided => None,
        fate => Some(matches!(fate, Fate::IsMeantToBeEndless)),
    }
}

/// How a probe closes the loops that it meets.
enum Closer {
    Exact(Box<Matcher>),
    General(Box<(Generaliser, Shaper)>),
}

impl Closer {
    fn exact() -> Closer {
        Closer::Exact(Matcher::new().into())
    }

    fn general(precision: Precision) -> Closer {
        Closer::General((Generaliser::beside_another(precision), Shaper::default()).into())
    }
}

struct Probe {
    looping: ActiveLoop,
    exits: Exits,
    goes_on_past_exits: bool,
    /// Whether the last run has followed more states than the loop can reach.
    has_generalised: bool,
    /// Whether a path of the last run has come round. If assumptions end them all, nothing goes on
    /// for ever.
    has_come_round: bool,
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
    fn new(machine: &Machine, state: &State, looping: ActiveLoop) -> Probe {
        Probe {
            looping,
            exits: Exits::of(machine, &state.stack, looping),
            goes_on_past_exits: false,
            has_generalised: false,
            has_come_round: false,
            reads_input: false,
            touches_outside: false,
            failure_exits: FxHashSet::default(),
        }
    }

    fn is_meant_to_be_endless(&self) -> bool {
        (self.reads_input || self.touches_outside || self.exits.ends_main)
            && !self.exits.has_way_out(self.reads_input, &self.failure_exits)
    }

    fn run(
        &mut self,
        machine: &mut Machine,
        state: &State,
        mut closer: Closer,
        budget: Work,
    ) -> Fate {
        let mut start = Box::new(state.clone());
        start.history.forget_searches();
        (self.has_generalised, self.has_come_round) = (false, false);
        let until = machine.work() + budget.max(LEAST_BUDGET);
        let fate = machine.on_the_side(|machine| {
            machine.is_coarse = matches!(closer, Closer::General(_));
            machine.with_solver_effort_up_to(SOLVER_EFFORT, |machine| {
                self.explore(machine, start, &mut closer, until)
            })
        });
        fate.unwrap_or_else(|| {
            let message = match (self.exits.is_empty(), self.reads_input) {
                (true, _) => super::NO_WAY_OUT,
                (false, true) => {
                    "the loop never ends: nothing that it reads changes whether it leaves"
                }
                (false, false) => "the loop never ends: its condition for leaving never comes true",
            };
            Fate::Hangs(self.looping.hang(machine, message))
        })
    }

    /// `None` if every path stays inside the loop.
    fn explore(
        &mut self,
        machine: &mut Machine,
        start: Box<State>,
        closer: &mut Closer,
        until: Work,
    ) -> Option<Fate> {
        let mut waiting = VecDeque::from([start]);
        while let Some(state) = waiting.pop_front() {
            let has_too_many_symbols =
                state.history.inputs.max(state.history.unknowns) > Numbering::MOST_SORTED;
            if has_too_many_symbols || machine.work() > until || machine.is_interrupted() {
                return Some(Fate::Undecided);
            }
            if matches!(closer, Closer::General(general) if general.0.is_stale(state.history.origin))
            {
                continue;
            }
            machine.state = state;
            let has_failed = machine.state.history.stretch.has_failed;
            let (mut last, others) = (Move::GoesOn, waiting.len());
            for _ in 0..if has_failed { STEPS_AFTER_FAILURE } else { QUANTUM } {
                last = self.step(machine, closer, &mut waiting);
                // The shortest way out is found first if paths take turns at every fork.
                let gives_way = !has_failed
                    && (waiting.len() > others || machine.state.history.stretch.has_failed);
                if gives_way || !matches!(last, Move::GoesOn) {
                    break;
                }
            }
            match last {
                _ if self.is_meant_to_be_endless() => return Some(Fate::IsMeantToBeEndless),
                Move::Decides(fate) if !self.goes_on_past_exits => return Some(fate),
                Move::GoesOn if !has_failed => {
                    waiting.push_back(std::mem::take(&mut machine.state))
                }
                _ => {}
            }
        }
        (self.goes_on_past_exits || !self.has_come_round).then_some(Fate::MayLeave)
    }

    /// Runs one instruction of the running path, unless that has left the loop.
    fn step(
        &mut self,
        machine: &mut Machine,
        closer: &mut Closer,
        waiting: &mut VecDeque<Box<State>>,
    ) -> Move {
        let Some(pc) = self.position(&machine.state) else { return Move::Decides(Fate::MayLeave) };
        let has_failed = machine.state.history.stretch.has_failed;
        let is_at_head = machine.state.stack.top().site() == self.looping.head;
        if has_failed && is_at_head {
            return Move::Ends;
        }
        let stepped = machine.step_past(ViolationKind::OVERFLOW);
        for fork in std::mem::take(&mut machine.forks) {
            self.note(machine, &fork, pc);
            if !fork.history.stretch.has_failed || self.position(&fork).is_some() {
                waiting.push_back(fork);
            }
        }
        self.note(machine, &machine.state, pc);
        let has_failed = machine.state.history.stretch.has_failed;
        let is_closed = stepped.and_then(|pause| match closer {
            _ if pause != Some(Pause::LoopHead) || has_failed => Ok(false),
            Closer::Exact(matcher) => matcher.closes(machine),
            Closer::General(general) => general.0.closes(machine, &mut general.1),
        });
        waiting.extend(machine.forks.drain(..));
        let has_gap = !std::mem::take(&mut machine.gaps).is_empty();
        match is_closed.map_err(|stop| *stop) {
            Err(Stop::Exit) if has_failed => {
                self.failure_exits.insert(pc);
                Move::Ends
            }
            Ok(false) if has_failed && self.position(&machine.state).is_some() => Move::GoesOn,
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
    fn note(&mut self, machine: &Machine, state: &State, from: Pc) {
        let (stretch, top) = (state.history.stretch, state.stack.top());
        self.has_generalised |=
            state.history.is_approximate || state.history.origin.is_some_and(Origin::is_general);
        if !stretch.has_failed {
            self.reads_input |= stretch.has_read_input;
            self.touches_outside |= top.pc == Pc(0)
                && machine.language.contact(Callee::Function(top.function))
                    == Some(Contact::InputOutput);
            self.touches_outside |=
                machine.language.is_volatile(machine.program.location(top.site()));
        } else if self.position(state).is_none() {
            self.failure_exits.insert(from);
        }
    }
}
