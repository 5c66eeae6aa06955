//! The checker. It runs the program again, with its own terms and solver: from the entry, and from
//! each general state that a run arrives at. Every path must be safe until it ends or is covered.
//! That is Floyd's method of inductive assertions (1967), and it knows nothing of how the states
//! were found.
//!
//! As with CaDiCaL's proof checker, the point is that a mistake in a search cannot get past it.

mod checker;
mod cover;
mod endless;
mod index;

pub use checker::{Check, Checked, Rejection, check};
