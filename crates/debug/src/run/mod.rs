//! Moves through the paths of a program.
//!
//! Paths run one after the other, depth first, so a session is one line of numbered steps, and
//! going back is going to a smaller number.

mod arguments;
mod breakpoints;
mod motion;
mod paths;
mod point;
mod revisits;
mod session;
mod stepper;
mod timeline;

pub use arguments::{Settled, settled};
pub use breakpoints::{Breakpoints, Hit, Trigger};
pub use motion::{Halt, Journey, Motion};
pub use paths::PathId;
pub use point::{End, Point, Stage};
pub use session::{Event, Session};
