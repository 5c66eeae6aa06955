//! Concrete runs. A violation is reported only after one of them has shown it.

mod counterexample;
mod run;
mod solution;

pub use counterexample::{Counterexample, NamedInput};
pub use run::Run;
pub use solution::Solution;
