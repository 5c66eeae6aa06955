//! The ways in which the library ends a program that has gone wrong.

use super::Word;
use crate::{contract::is_in_sketch, program::Program, start::Bounds};
use allpaths_machine::{Machine, Step, Stop, Violation, ViolationKind};

/// `abort` is a fair answer to a failure of the environment. In an abstract it only says that the
/// call may not return.
pub(super) fn abort(program: &Program, machine: &mut Machine) -> Step<Stop> {
    if Word::HasFailed.is_raised(program, machine)? || is_in_sketch(program, machine) {
        return Ok(Stop::Exit);
    }
    let violation = Violation::new(
        ViolationKind::ABORT,
        "the program aborts, though nothing in its environment has failed",
    );
    Bounds::doubt(program, machine, &violation)?;
    Ok(Stop::Violation(violation))
}

pub(super) fn deadlock() -> Box<Stop> {
    Violation::new(
        ViolationKind::HANG,
        "the thread waits for ever for a mutex that it holds itself",
    )
    .into()
}
