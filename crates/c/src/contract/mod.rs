//! Verification one function at a time.
//!
//! A function is verified from any state that its setup can make. A call checks that the caller's
//! state holds such a state, in blocks that do not overlap, and then runs the abstract. The body
//! can neither see nor change the rest.

mod call;
mod gather;
mod graph;
mod harness;
mod purity;
mod recursion;
