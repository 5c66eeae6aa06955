//! Loop-head state matching: a path that reaches a state that is already being explored is closed.
//!
//! `docs/matching.md` has the argument for why that is sound. Skipping a comparison always is, so
//! the policies here only decide speed; what the argument rests on is in `walk` and `fingerprint`.

mod blind;
mod cycle;
mod fingerprint;
mod settle;
mod table;
mod walk;

pub(crate) use cycle::{CycleWatch, watch_for_cycle};
pub use fingerprint::{Fingerprint, Fingerprinter};
pub(crate) use table::Matcher;
pub(crate) use walk::{Place, Visitor, Walk};
