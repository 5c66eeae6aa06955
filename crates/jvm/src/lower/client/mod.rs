//! Writes the code that calls the entry, as `client` has planned it.
//!
//! It notes what it makes and calls, so that `spelling` can write a concrete run down as Java.

mod calls;
mod choices;
pub(super) mod constants;
pub(super) mod entry;
pub(super) mod objects;
mod placeholders;
mod values;
