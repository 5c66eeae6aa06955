//! Runs instructions for as long as their operands are concrete and nothing goes wrong, without
//! allocating.
//!
//! This only speeds `step` up. Wherever it is in doubt it stops *before* the instruction, and
//! `step` runs that one.

mod chain;
mod closures;
mod hot_loops;
mod interpreter;
mod objects;
mod observer;
mod operators;
mod page_cache;
mod specialised;

pub(crate) use hot_loops::HotLoops;
pub(crate) use interpreter::run_fast;
pub use observer::{BranchObserver, Operands};
