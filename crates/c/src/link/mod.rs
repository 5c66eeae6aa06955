//! The whole program: its units, its contracts, and the ids that they share.

mod assertions;
mod cbmc;
mod contract_rules;
mod contracts;
mod describe;
mod graph;
mod image;
mod learned;
mod linker;
mod locations;
mod names;
mod null_tests;
mod numbering;
mod questions;
mod selection;
mod stubs;
mod usage;

pub use contracts::{Contract, Loops};
pub use graph::Graph;
pub use image::Image;
pub use learned::Trace;
pub use linker::Linker;
pub use selection::{Selected, Selection};
