//! A place on a path where a person can look around. Copies share nearly everything.

use super::{PathId, arguments::Making};
use allpaths_ir::Location;
use allpaths_machine::{Input, Reason, Site, State, Violation};
use allpaths_smt::Constraints;
use std::rc::Rc;

#[derive(Clone)]
pub struct Point {
    pub state: Box<State>,
    pub trail: Trail,
}

/// What the debugger keeps beside the engine's state.
#[derive(Clone, Default)]
pub struct Trail {
    pub path: PathId,
    /// Steps since the entry function began, along this path.
    pub steps: u64,
    pub stage: Stage,
    /// The runtime constants: `$n` is the n-th.
    pub inputs: rpds::Vector<Input>,
    /// What the front end has taken for granted, as sentences.
    pub granted: rpds::Vector<Rc<str>>,
    /// The frames of the user's code, the innermost first.
    pub calls: rpds::List<Call>,
    /// Whether the last step began the innermost of them.
    pub has_entered: bool,
    pub(super) making: rpds::List<Making>,
    pub(super) has_reached_entry: bool,
    /// Loop heads passed since the last fork or input.
    pub(super) quiet_heads: u64,
    /// Whether the loop head that comes next has been compared with earlier ones.
    pub(super) has_compared: bool,
}

#[derive(Clone)]
pub struct Call {
    pub depth: usize,
    /// The path's constraints when it began.
    pub before: Constraints,
}

#[derive(Clone, Default)]
pub enum Stage {
    /// Split off within a statement, and not yet run on to the next.
    #[default]
    Midway,
    /// The same, at the instruction that split, which it runs again.
    Retrying,
    /// Before a statement.
    Statement,
    /// Before the instruction that returns from the innermost frame.
    Returning,
    Ended(Rc<End>),
}

pub enum End {
    Exit,
    /// An assumption cannot hold.
    Infeasible,
    /// The state at a loop head is one that this path had at this step.
    Matched(PathId, u64),
    Violation(Violation, Location),
    Abandoned(Reason),
}

impl End {
    /// Whether a person wants to look at it, even in the middle of a `continue`.
    pub fn is_failure(&self) -> bool {
        matches!(self, End::Violation(..) | End::Abandoned(_))
    }
}

impl Point {
    pub fn end(&self) -> Option<&Rc<End>> {
        if let Stage::Ended(end) = &self.trail.stage { Some(end) } else { None }
    }

    /// The instruction that the user's code is at.
    pub fn user_site(&self) -> Site {
        let stack = &self.state.stack;
        let above =
            self.trail.calls.first().map_or(0, |call| stack.depth().saturating_sub(call.depth));
        stack.frames().nth(above).map_or(stack.top(), |(frame, _)| frame).site()
    }

    /// Whether it has yet to run before there is something to show.
    pub fn is_unfinished(&self) -> bool {
        matches!(self.trail.stage, Stage::Midway | Stage::Retrying)
    }

    /// A copy that costs the same at any depth of calls.
    pub fn snapshot(&mut self) -> Point {
        self.state.stack.share();
        self.clone()
    }
}
