//! The trusted half of the search by exact merging. It unrolls every loop and loses nothing in a
//! merge, so its proof is its ledger too.

use crate::{
    Abreast, Closing, Conclusion, Ledger, Merging, Moved, Next, Shaper, Stepped, Stopped,
    limits::TURN_ABREAST, merging::Mergeable,
};
use allpaths_machine::{Gap, Machine, Path, Pause, Running, Stage, State, Step};

pub struct MergedExploration {
    ledger: Ledger,
    abreast: Abreast<Rounds>,
    /// Paths that are deep in a loop or a recursion wait here, until all that left it have
    /// finished.
    deferred: Vec<Path<Rounds>>,
}

/// How deep a path may go before it is deferred. Any limits are sound.
#[derive(Clone, Copy)]
pub struct Horizon {
    /// Rounds of loops in which it forked.
    pub rounds: u32,
    pub frames: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Rounds(u32);

impl Mergeable for Rounds {
    type Key = ();

    fn key(&self, _: &Machine, _: &State) {}

    fn join(&mut self, other: &Rounds) {
        self.0 = self.0.max(other.0);
    }
}

impl Closing for Horizon {
    type Extra = Rounds;
    type End = ();

    fn after_step(
        &mut self,
        running: &mut Running<Rounds>,
        _: &mut Shaper,
        moved: Moved,
    ) -> Step<Next<()>> {
        let is_beyond = match moved.pause {
            Some(Pause::LoopHead) => {
                let (machine, rounds) = running.parts();
                machine.state.history.heads.to_skip = TURN_ABREAST as u32;
                rounds.0 += 1;
                rounds.0 > self.rounds
            }
            Some(Pause::Forked) => moved.depth_before > self.frames,
            Some(Pause::OutOfFuel) | None => false,
        };
        Ok(if is_beyond { Next::Ends(()) } else { Next::GoesOn })
    }
}

/// What a turn has given its caller to deal with.
#[must_use]
pub struct MergedTurn {
    pub steps: u64,
    pub gap: Option<Gap>,
    pub stopped: Option<Stopped>,
}

impl MergedExploration {
    pub fn new(machine: &Machine, stage: Option<Stage>) -> MergedExploration {
        let mut abreast = Abreast::new(Some(Merging::Exact));
        abreast.add(Path { state: machine.initial_state(), extra: Rounds::default() });
        MergedExploration { ledger: Ledger::new(stage), abreast, deferred: Vec::new() }
    }

    pub fn has_paths(&self) -> bool {
        !self.abreast.is_empty() || !self.deferred.is_empty()
    }

    /// Lets the deferred paths go on if no other is left. Tells whether it did.
    pub fn resume_deferred(&mut self) -> bool {
        if !self.abreast.is_empty() || self.deferred.is_empty() {
            return false;
        }
        self.deferred.drain(..).for_each(|path| self.abreast.add(path));
        true
    }

    /// Gives a turn to one of the paths that are furthest behind. `None` if none is waiting.
    pub fn take_turn(&mut self, machine: &mut Machine, mut horizon: Horizon) -> Option<MergedTurn> {
        let (path, merged) = self.abreast.take(machine, |_| false)?;
        self.ledger.close(merged);
        let Stepped { steps, forks, gap, left } =
            self.ledger.within_bounds(machine, |_, machine| {
                self.abreast.take_turn(machine, path, &mut horizon)
            });
        self.ledger.open(forks);
        if gap.is_some() {
            self.ledger.note_gap();
        }
        let mut stopped = None;
        match left {
            Some((path, Ok(()))) => self.deferred.push(path),
            Some((path, Err(stop))) => stopped = Some(self.ledger.note_stop(path.state, stop)),
            None => {}
        }
        Some(MergedTurn { steps, gap, stopped })
    }

    pub fn ledger(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    /// `None` unless it has accounted for every path.
    pub fn conclude(&self, machine: &Machine) -> Option<Conclusion> {
        if self.ledger.is_balanced() {
            Some(Conclusion::draw(machine, self.ledger.exceeded()))
        } else {
            None
        }
    }
}
