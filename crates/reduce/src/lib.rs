//! Shrinks a failing input to a short subsequence that still fails, without allocating.
//!
//! An *oracle* says whether a candidate is *interesting*: whether it still shows the failure. A
//! [`Workspace`] holds all the memory that a run needs, and the result borrows from it.
//!
//! ```
//! use allpaths_reduce::{Completion, Strategy, Workspace};
//!
//! let mut workspace = Workspace::new([0; 2 * 64]);
//! let has_error = |bytes: &[u8]| bytes.windows(3).any(|window| window == b"ERR");
//! let reduced = workspace.reduce(b"prefix_ERR_suffix", Strategy::Fast, 1_000, has_error)?;
//!
//! assert_eq!(reduced.elements, b"ERR");
//! assert_eq!(reduced.completion, Completion::OneMinimal);
//! # Ok::<(), allpaths_reduce::Error>(())
//! ```
//!
//! # Shrinking the input of a property test
//!
//! Elements can be of any `Copy` type, such as the operations that a property test or a fuzzer
//! generated.
//!
//! ```
//! use allpaths_reduce::{Strategy, Workspace};
//!
//! #[derive(Clone, Copy, Debug, PartialEq)]
//! enum Op {
//!     Push(u8),
//!     Pop,
//! }
//!
//! /// The property: a stack's cached maximum is its maximum. `Pop` forgets to update the cache.
//! fn maximum_is_right(ops: &[Op]) -> bool {
//!     let (mut stack, mut maximum) = (Vec::new(), None);
//!     ops.iter().all(|&op| {
//!         match op {
//!             Op::Push(value) => {
//!                 stack.push(value);
//!                 maximum = maximum.max(Some(value));
//!             }
//!             Op::Pop => drop(stack.pop()),
//!         }
//!         maximum == stack.iter().copied().max()
//!     })
//! }
//!
//! let mut random = fastrand::Rng::with_seed(1);
//! let any_op = |_| if random.bool() { Op::Push(random.u8(..)) } else { Op::Pop };
//! let ops: Vec<Op> = (0..500).map(any_op).collect();
//!
//! let mut workspace = Workspace::new([Op::Pop; 2 * 500]);
//! let reduced = workspace.reduce(&ops, Strategy::Fast, u64::MAX, |ops| !maximum_is_right(ops))?;
//! assert!(matches!(reduced.elements, [Op::Push(_), Op::Pop]));
//! # Ok::<(), allpaths_reduce::Error>(())
//! ```
//!
//! # Driving the search yourself
//!
//! [`Search`] is a strategy without the data: it names the range to delete next, and is told how
//! that went. Use it when the elements are not in a slice, or when the oracle is asynchronous or
//! parallel.
//!
//! # Features
//!
//! `alloc` (on by default) adds `Workspace::with_capacity`. Without it the crate needs only `core`.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod error;
mod exact;
mod fast;
mod search;
mod workspace;

pub use error::Error;
pub use search::{Search, Strategy};
pub use workspace::{Completion, Reduced, Workspace};
