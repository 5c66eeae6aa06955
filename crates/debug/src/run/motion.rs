//! The commands that make several steps, and what stops them.

use super::{Breakpoints, Event, Hit, PathId, Session, Stage};

/// A long run reports only its last events.
const MOST_EVENTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Step,
    /// Steps over calls.
    Next,
    /// Runs to the end of the frame that has this many of the user's frames under it.
    Finish(usize),
    /// Goes on to the next path when one ends without a failure.
    Continue,
    Back,
    /// Goes back to a breakpoint, or to the start.
    Reverse,
}

impl Motion {
    pub fn is_back(self) -> bool {
        matches!(self, Motion::Back | Motion::Reverse)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    Arrived,
    Breakpoints(Vec<Hit>),
    Interrupted,
    /// There is no step to make in that direction.
    Stuck,
}

/// A motion that is under way. Between two of its steps the session can be looked at, and
/// breakpoints can change.
pub struct Journey {
    pub motion: Motion,
    /// The session's step when it began.
    start: u64,
    /// The path and the number of frames that the motion goes by.
    path: PathId,
    frames: usize,
    /// How many events came before those that the session still has.
    pub dropped_events: usize,
}

impl Session<'_> {
    /// Makes a motion several times, unless a breakpoint or a failure comes first.
    pub fn go(
        &mut self,
        motion: Motion,
        times: usize,
        breakpoints: &mut Breakpoints,
    ) -> (Journey, Halt) {
        let (mut journey, mut left) = (self.set_out(motion, breakpoints), times);
        loop {
            let Some(halt) = self.proceed(&mut journey, breakpoints) else { continue };
            left -= 1;
            let has_failed =
                self.now > journey.start && self.point.end().is_some_and(|end| end.is_failure());
            if halt != Halt::Arrived || has_failed || left == 0 {
                let has_moved = halt == Halt::Stuck && self.now != journey.start;
                return (journey, if has_moved { Halt::Arrived } else { halt });
            }
            (journey.path, journey.frames) = (self.point.trail.path, self.point.trail.calls.len());
        }
    }

    pub fn set_out(&mut self, motion: Motion, breakpoints: &mut Breakpoints) -> Journey {
        breakpoints.reset_watches(self);
        let (path, frames) = (self.point.trail.path, self.point.trail.calls.len());
        Journey { motion, start: self.now, path, frames, dropped_events: 0 }
    }

    /// Makes one step. `None` if there is further to go.
    pub fn proceed(
        &mut self,
        journey: &mut Journey,
        breakpoints: &mut Breakpoints,
    ) -> Option<Halt> {
        if journey.motion.is_back() {
            self.go_back(journey.motion, breakpoints)
        } else {
            self.go_on(journey, breakpoints)
        }
    }

    fn go_back(&mut self, motion: Motion, breakpoints: &mut Breakpoints) -> Option<Halt> {
        if self.now == 0 {
            return Some(Halt::Stuck);
        } else if self.take_interrupt() {
            return Some(Halt::Interrupted);
        }
        self.rewind(self.now - 1);
        if motion == Motion::Back {
            return Some(Halt::Arrived);
        }
        self.halt_at(breakpoints).or((self.now == 0).then_some(Halt::Arrived))
    }

    fn go_on(&mut self, journey: &mut Journey, breakpoints: &mut Breakpoints) -> Option<Halt> {
        let (previous_path, previous_end) = (self.point.trail.path, self.point.end().cloned());
        let position = self.events.len();
        match self.step() {
            Ok(true) => {}
            Ok(false) => return Some(Halt::Stuck),
            Err(_) => return Some(Halt::Interrupted),
        }
        // The person has not seen the end that this step left.
        if let Some(end) = previous_end.filter(|_| self.now - 1 > journey.start) {
            self.events.insert(position, Event::Ended(previous_path, end));
        }
        journey.dropped_events +=
            self.events.drain(..self.events.len().saturating_sub(MOST_EVENTS)).count();
        if self.point.trail.path != previous_path {
            breakpoints.reset_watches(self);
        }
        self.halt_at(breakpoints).or_else(|| self.has_arrived(journey).then_some(Halt::Arrived))
    }

    fn halt_at(&mut self, breakpoints: &mut Breakpoints) -> Option<Halt> {
        let hits = Some(breakpoints.hits(self)).filter(|hits| !hits.is_empty())?;
        // To an interrupted solver, any condition can hold.
        Some(if self.take_interrupt() { Halt::Interrupted } else { Halt::Breakpoints(hits) })
    }

    fn has_arrived(&self, journey: &Journey) -> bool {
        let trail = &self.point.trail;
        match journey.motion {
            Motion::Continue => {
                self.is_finished() || self.point.end().is_some_and(|end| end.is_failure())
            }
            _ if trail.path != journey.path || self.point.end().is_some() => true,
            Motion::Next => trail.calls.len() <= journey.frames,
            Motion::Finish(under) => {
                trail.calls.len() <= under + usize::from(matches!(trail.stage, Stage::Returning))
            }
            _ => true,
        }
    }
}
