//! Reads one file with the `rucc` crates, and answers the questions that need no other file.
//!
//! Their types are seen only here, in `link` and in `translate`.

mod aliasing;
mod bodies;
mod bounds;
mod cbmc;
mod contract;
mod diagnostics;
mod digest;
mod element_counts;
mod features;
mod files;
mod indirect;
mod inner_array;
mod leniency;
mod mentions;
mod parse;
mod preprocess;
mod promises;
mod show;
mod sketches;
mod stubs;
mod survey;
mod symbols;
mod typedefs;
mod types;
mod unit;
mod unsupported;
mod usage;
mod wide_constants;

pub use aliasing::Area;
pub use contract::SUFFIX;
pub use diagnostics::text;
pub use features::{Feature, Uses};
pub use inner_array::Follower;
pub use mentions::{Mention, Mentions};
pub use preprocess::reads_alike;
pub use promises::Promise;
pub use sketches::Marker;
pub use survey::{HEAP_ALIGNMENT, Survey};
pub use symbols::Strength;
pub use unit::{DeclRef, TypeRef, Unit, UnitId};
pub use unsupported::{OUTER_LABEL, Translated, Unsupported, unsupported};
