//! The models that are written in Rust, and the answers to faults. They run while a path does.
//!
//! A model is Rust if it needs a block's size or life, or the host's arithmetic.

mod command_line;
mod contract;
mod descriptors;
mod doubts;
mod ending;
mod guard;
mod heap;
mod math;
mod mismatch;
mod native;
mod number_text;
mod output;
mod query;
mod rounding;
mod strings;
mod stub;
mod summary;
mod termination;
mod words;

pub use contract::may_coincide;
pub use doubts::answer_fault;
