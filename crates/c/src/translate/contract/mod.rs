//! Gives their meaning to the calls that annotations were rewritten into.

mod invariant;
mod statement;
mod value;
