//! What the front ends have in common beyond execution: the properties that they can check, their
//! errors, and their knowledge of the source. The machine needs none of it.
//!
//! Internal to allpaths: nothing here is a stable API.

mod input_error;
mod outline;
mod patterns;
mod property;
mod stub;
mod supervision;

pub use input_error::InputError;
pub use outline::{
    Defined, Dialect, FrontEnd, ListedLine, Outline, Phase, StandIns, StaticVariable,
};
pub use patterns::Patterns;
pub use property::Property;
pub use stub::Stub;
pub use supervision::Supervision;
