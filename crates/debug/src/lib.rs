//! The static debugger: steps through every path of a program, and shows what is knowable at each
//! statement.
//!
//! ```text
//! run ──► a point ──► inspect ──► view ──► console
//!                        ▲                 dap
//!                    expression
//! ```
//!
//! Internal to allpaths: nothing here is a stable API.

mod console;
mod dap;
mod expression;
mod inspect;
mod narrate;
mod record;
mod run;
mod view;

pub use console::{converse, print_all};
pub use dap::{Launch, serve};
pub use expression::Expression;
pub use record::{Moment, Recording, record};

use allpaths_frontend::FrontEnd;
use allpaths_machine::{Checks, Counterexample, Position};

use anyhow::Result;
use std::{cell::LazyCell, io::ErrorKind, rc::Rc};

/// The loops of a proof that the program is safe, if one is found soon. It is sought when a loop
/// head is first shown.
pub type Proof = Rc<LazyCell<Vec<ProvedLoop>, Box<dyn FnOnce() -> Vec<ProvedLoop>>>>;

/// A loop that a proof has an invariant for.
pub struct ProvedLoop {
    pub position: Position,
    /// The rest of a sentence about the loop.
    pub why: String,
}

/// What to debug.
pub struct Target {
    /// Loaded without optimisation, so that every variable is there.
    pub language: Box<dyn FrontEnd>,
    pub checks: Checks,
    /// With one, there is only the path that its inputs take, and the debugger opens where that
    /// fails.
    pub counterexample: Option<Counterexample>,
    pub proof: Option<Proof>,
}

/// A reader that goes away, as `head` does, is no error.
fn until_closed(work: impl FnOnce() -> Result<()>) -> Result<()> {
    let is_closed = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    work().or_else(
        |error| if error.downcast_ref().is_some_and(is_closed) { Ok(()) } else { Err(error) },
    )
}
