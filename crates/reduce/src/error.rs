//! Why a run gave no result.

use core::convert::Infallible;
use core::fmt;

/// Why a run gave no result. The workspace serves again after any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error<E = Infallible> {
    /// `max_attempts` was 0, so not even the input could be tested.
    ZeroBudget,
    /// The input does not fit the workspace.
    InputTooLarge {
        /// The number of elements in the input.
        len: usize,
        /// The most that the workspace takes.
        capacity: usize,
    },
    /// The oracle rejected the input itself.
    NotInteresting,
    /// The oracle failed with this error.
    Oracle(E),
}

impl<E: fmt::Display> fmt::Display for Error<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroBudget => f.write_str("a budget of 0 attempts cannot test the input"),
            Self::InputTooLarge { len, capacity } => {
                write!(
                    f,
                    "the input has {len} elements, but the workspace takes at most {capacity}"
                )
            }
            Self::NotInteresting => f.write_str("the input is not interesting"),
            Self::Oracle(error) => error.fmt(f),
        }
    }
}

impl<E: core::error::Error> core::error::Error for Error<E> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Oracle(error) => error.source(),
            _ => None,
        }
    }
}
