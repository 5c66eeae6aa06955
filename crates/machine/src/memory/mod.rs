//! Objects and their contents. Every level is shared between paths, and copied on its first write.
//!
//! These types only store. Bounds, lifetimes and symbolic offsets are the business of the machine.

mod bytes;
mod collect;
mod gaps;
mod heap;
mod object;
mod page;
mod region;
mod survey;
mod window;

pub(crate) use bytes::{Bytes, Fill, Patch, PatchSource};
pub(crate) use collect::Reach;
pub use heap::Heap;
pub(crate) use object::Contents;
pub use object::{Blank, Object, Storage};
pub(crate) use page::{Byte, Page};
pub use region::Region;
pub use window::Window;
pub(crate) use window::Windows;
