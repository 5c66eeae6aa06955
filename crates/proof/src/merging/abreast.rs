//! Runs paths abreast, so that they can be merged where they meet. The search by merging, the
//! search for invariants and the checker all run so, and differ in what they do at loop heads and
//! calls.

use super::{
    agenda::Agenda,
    merge::{Mergeable, Merging, merge_all},
    shape::Shaper,
};
use crate::limits::TURN_ABREAST;
use allpaths_ir::{Instr, Pc};
use allpaths_machine::{Gap, Machine, Offshoot, Path, Pause, Reason, Running, State, Step, Work};

pub struct Abreast<X> {
    agenda: Agenda<X>,
    merging: Option<Merging>,
    pub shaper: Shaper,
}

/// Decides where a path that runs abreast waits or ends.
pub trait Closing {
    type Extra: Mergeable;
    /// Why a path leaves the others.
    type End;

    /// Whether it must see each instruction, even of a path that is alone.
    fn is_stepwise(&self) -> bool {
        false
    }

    /// Called only while it is stepwise.
    fn before_step(&mut self, _running: &mut Running<Self::Extra>) -> Step<()> {
        Ok(())
    }

    fn after_step(
        &mut self,
        running: &mut Running<Self::Extra>,
        shaper: &mut Shaper,
        moved: Moved,
    ) -> Step<Next<Self::End>>;
}

/// What the running path has just done.
#[derive(Clone, Copy)]
pub struct Moved {
    pub pause: Option<Pause>,
    pub depth_before: usize,
}

pub enum Next<End> {
    GoesOn,
    Waits,
    Ends(End),
}

/// The outcome of a turn. The forks have joined the waiting paths.
#[must_use]
pub struct Stepped<X, End> {
    pub steps: u64,
    pub forks: usize,
    /// The first, if it left any.
    pub gap: Option<Gap>,
    /// The path, unless it waits again.
    pub left: Option<(Path<X>, Step<End>)>,
}

enum Halt<End> {
    /// With the end of the loop that it has just jumped back in.
    Waits(Option<Pc>),
    Ends(End),
}

impl<X: Mergeable> Abreast<X> {
    pub fn new(merging: Option<Merging>) -> Abreast<X> {
        Abreast { agenda: Agenda::new(), merging, shaper: Shaper::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.agenda.is_empty()
    }

    pub fn add(&mut self, path: Path<X>) {
        self.agenda.add(path, None);
    }

    /// Takes one of the paths that are furthest behind, after dropping the stale ones among them
    /// and merging the rest. Also tells how many paths were merged into others.
    pub fn take(
        &mut self,
        machine: &mut Machine,
        is_stale: impl Fn(&X) -> bool,
    ) -> Option<(Path<X>, usize)> {
        let mut merged = 0;
        let path = self.agenda.take(|meeting| {
            meeting.paths.retain(|path| !is_stale(&path.extra));
            let count = meeting.paths.len();
            if let Some(merging) = self.merging
                && count > 1
                && !meeting.is_merged
            {
                merge_all(machine, &mut self.shaper, merging, &mut meeting.paths);
                meeting.is_merged = true;
                merged += count - meeting.paths.len();
            }
        });
        Some((path?, merged))
    }

    pub fn take_turn<C: Closing<Extra = X>>(
        &mut self,
        machine: &mut Machine,
        mut path: Path<X>,
        closing: &mut C,
    ) -> Stepped<X, C::End> {
        let steps_before = path.state.history.steps;
        let (mut forks, mut gap) = (Vec::new(), None);
        let turn = machine.drive(&mut path, |running| self.run(running, closing));
        let halt = turn.settle(|machine, offshoot| match offshoot {
            Offshoot::Fork(fork) => forks.push(fork),
            Offshoot::Gap(reason, site) => {
                gap.get_or_insert(machine.gap_at(reason, site));
            }
        });
        if path.state.history.has_too_many_symbols() {
            let reason = Reason::Unsupported("a path has too many symbols".to_owned());
            gap.get_or_insert(Gap::from(reason));
        }
        let (steps, fork_count) = (path.state.history.steps - steps_before, forks.len());
        machine.own_work += Work::ordering(path.state.stack.depth()) * (1 + fork_count as u64);
        let left = match halt {
            Ok(Halt::Waits(loop_end)) => {
                self.agenda.add(path, loop_end);
                None
            }
            Ok(Halt::Ends(end)) => Some((path, Ok(end))),
            Err(stop) => Some((path, Err(stop))),
        };
        let forked_at = machine.last_site().map_or(Pc(0), |site| site.pc);
        for fork in forks {
            let loop_end = loop_jumped_back_in(machine, &fork.state, forked_at);
            self.agenda.add(fork, loop_end);
        }
        Stepped { steps, forks: fork_count, gap, left }
    }

    fn run<C: Closing<Extra = X>>(
        &mut self,
        running: &mut Running<X>,
        closing: &mut C,
    ) -> Step<Halt<C::End>> {
        let mut fuel = TURN_ABREAST;
        while fuel > 0 {
            let stack = &running.machine.state.stack;
            let (depth, pc) = (stack.depth(), stack.top().pc);
            let pause = if closing.is_stepwise() {
                closing.before_step(running)?;
                running.step()?
            } else if self.agenda.is_empty() {
                // A path that is alone need not look out for others.
                Some(running.run(&mut fuel)?)
            } else {
                running.step()?
            };
            fuel = fuel.saturating_sub(1);
            match closing.after_step(
                running,
                &mut self.shaper,
                Moved { pause, depth_before: depth },
            )? {
                Next::GoesOn => {}
                Next::Waits => break,
                Next::Ends(end) => return Ok(Halt::Ends(end)),
            }
            match pause {
                Some(Pause::LoopHead) => continue,
                Some(Pause::Forked | Pause::OutOfFuel) => break,
                None => {}
            }
            let machine = &mut *running.machine;
            let mut loop_end = None;
            if machine.state.stack.depth() == depth {
                loop_end = loop_jumped_back_in(machine, &machine.state, pc);
            }
            let is_meeting_point = self.merging.is_some()
                && machine.function().is_meeting_point(machine.state.stack.top().pc);
            if is_meeting_point || loop_end.is_some() {
                machine.own_work += Work::ordering(depth);
                if self.agenda.has_one_behind(&machine.state, loop_end) {
                    return Ok(Halt::Waits(loop_end));
                }
            }
        }
        Ok(Halt::Waits(None))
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
