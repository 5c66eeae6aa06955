//! A function with C's types compiled away: the step between the parser's tree and the IR.
//!
//! Addresses, scaling and conversions are explicit here, and statements are labels and jumps. What
//! remains for the lowering is where values live, and when the life of a block begins and ends.

mod body;
mod expr;
pub mod floats;
mod operators;

pub use body::{Body, Local, Scope, Signature, Storage, Variable};
pub use expr::{Bits, Case, Demands, Expr, Label, LocalId, Node, Place, Repr, ScopeId};
pub use floats::Class;
