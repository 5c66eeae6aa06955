//! Works out how a caller would use the entry function, from the types, the names and the code of
//! its library. `start` then writes that caller.
//!
//! These are guesses at a convention. A failure that rests on a weak one is only a precondition,
//! and a proof lists those that it rests on.

mod assertions;
mod footprint;
mod handles;
mod names;
mod pairing;
mod parameters;
mod plan;
mod success;
mod uses;

pub use assertions::Stated;
pub use handles::{Api, Constructor, Delivery};
pub use pairing::Length;
pub use parameters::{HandleType, Parameter, Role};
pub use plan::Plan;
pub use success::Success;
