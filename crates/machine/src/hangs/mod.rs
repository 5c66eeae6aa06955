//! Tells a loop that hangs from one that ends, waits for an input, or is meant to run for ever.
//!
//! A loop hangs if it can go round for ever with nothing that it reads changing whether it leaves.
//! A failure of the environment, such as a `malloc` that gives null, neither keeps a loop going nor
//! counts as a way out of it.
//!
//! - `exits`: the ways out of a loop, as its code shows them
//! - `probe`: what a loop does from one state on, on all inputs
//! - `traps`: the cycles among matched states that no input leaves
//!
//! `matching/cycle.rs` finds the cycles that read no input, and `invariants/progress.rs` rules
//! hangs out in a proof by invariants.

mod exits;
mod probe;
mod traps;

pub(crate) use exits::Exits;
pub(crate) use probe::{find_hang, is_meant_to_be_endless};
pub(crate) use traps::Traps;

use crate::{Gap, Machine, Program, Reason, Site, Stack, Violation, ViolationKind};
use allpaths_ir::{InputSource, Location, Pc};

pub(crate) const NO_WAY_OUT: &str =
    "the loop has no way out, and neither reads nor writes anything outside the program";

/// A loop of one frame. Of two on one cycle, the outer one is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ActiveLoop {
    pub depth: u32,
    pub head: Site,
}

impl ActiveLoop {
    /// The loop whose head the innermost frame has just passed.
    pub fn just_entered(stack: &Stack) -> ActiveLoop {
        let site = stack.top().site();
        ActiveLoop { depth: stack.depth() as u32, head: Site { pc: Pc(site.pc.0 - 1), ..site } }
    }

    /// The loops that a path is in, the innermost first.
    pub fn around<'a>(
        program: &'a Program,
        stack: &'a Stack,
    ) -> impl Iterator<Item = ActiveLoop> + 'a {
        stack.frames().zip((1..=stack.depth() as u32).rev()).flat_map(move |((frame, _), depth)| {
            let function = program.function(frame.function);
            let heads = function.loops.iter().rev().map(|looping| looping.head);
            heads
                .filter(move |head| function.extent_of_loop(*head).contains(&frame.pc))
                .map(move |pc| ActiveLoop { depth, head: Site { pc, ..frame.site() } })
        })
    }

    /// Where its frame stands, unless that has returned.
    pub fn position_in(self, stack: &Stack) -> Option<Pc> {
        let (frame, _) = stack.frames().nth(stack.depth().checked_sub(self.depth as usize)?)?;
        (frame.function == self.head.function).then_some(frame.pc)
    }

    pub fn contains(self, program: &Program, stack: &Stack) -> bool {
        let extent = program.function(self.head.function).extent_of_loop(self.head.pc);
        self.position_in(stack).is_some_and(|pc| extent.contains(&pc))
    }

    /// A loop of the library is reported at the user's call.
    pub fn hang(self, machine: &Machine, message: &str) -> Violation {
        let location = (!machine.program.function(self.head.function).is_library)
            .then(|| self.location(machine));
        Violation { location, ..Violation::new(ViolationKind::HANG, message) }
    }

    /// For a loop that was shown neither to end nor to hang.
    pub fn doubt(self, machine: &Machine) -> Gap {
        Gap { reason: Reason::MayHang, position: Some(machine.position(self.location(machine))) }
    }

    /// A loop with no condition has no code on its first line, but the jump back to its head may
    /// lie there.
    fn location(self, machine: &Machine) -> Location {
        let function = machine.program.function(self.head.function);
        let end = function
            .loops
            .iter()
            .find(|looping| looping.head == self.head.pc)
            .map(|looping| looping.end);
        let [head, end] =
            [self.head.pc, end.unwrap_or(self.head.pc)].map(|pc| function.locations[pc.index()]);
        if end.file == head.file && (1..head.line).contains(&end.line) { end } else { head }
    }
}

/// What a path has done since it was last compared with other states at a loop head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Stretch {
    /// The loop at whose head it began.
    pub start: Option<ActiveLoop>,
    /// The outermost loop whose head it has passed since.
    pub outermost: Option<ActiveLoop>,
    /// Whether a request fails is no input in this sense.
    pub has_read_input: bool,
    /// Whether a request to the environment has failed.
    pub has_failed: bool,
    /// Whether a model has approximated, inside the loop where it began.
    pub has_approximated: bool,
    /// Whether a model has assumed something of a symbol, such as a limit on a length.
    pub has_assumed: bool,
}

impl Stretch {
    pub fn starting_at(start: ActiveLoop) -> Stretch {
        Stretch { start: Some(start), ..Stretch::default() }
    }

    pub fn pass(&mut self, head: ActiveLoop) {
        self.outermost = Some(self.outermost.map_or(head, |outermost| outermost.min(head)));
    }

    /// Whether a real run can go this way. Without an input, an approximation may be all that lets
    /// it.
    pub fn is_sure(self) -> bool {
        self.has_read_input || !self.has_approximated
    }
}

/// Whether an input that is not 0 means that a request has failed.
pub(crate) fn is_failure(source: InputSource) -> bool {
    matches!(source, InputSource::AllocationFailure | InputSource::EnvironmentFailure)
}

impl Machine<'_> {
    pub(crate) fn accepts_hang_of(&mut self, looping: ActiveLoop) -> bool {
        let hang = looping.hang(self, "");
        hang.location.is_some() && self.accepts(&hang, false)
    }

    /// Whether the running path is still inside the loop where its stretch began.
    pub(crate) fn is_in_starting_loop(&self) -> bool {
        self.state
            .history
            .stretch
            .start
            .is_some_and(|start| start.contains(&self.program, &self.state.stack))
    }
}
