//! The strategies as state machines over a length, apart from any data or oracle.

use core::ops::Range;

use crate::exact::Exact;
use crate::fast::Fast;

/// The order in which deletions are tried. Given enough attempts, each ends with a 1-minimal
/// result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strategy {
    /// Keeps `k` elements of `n` in about `k log(n/k)` attempts.
    ///
    /// It sweeps from the end to the start, and then again until nothing changes. Within a sweep no
    /// cut reaches past the start of an accepted one, or the end of a rejected one. The lengths of
    /// its cuts may differ between versions.
    #[default]
    Fast,
    /// The same candidates in every version, at the price of many more attempts where much must be
    /// kept.
    ///
    /// A sweep deletes one chunk at a time, at offsets 0, chunk, 2 × chunk and so on; the last
    /// chunk may be short. The first chunk is the whole length. After a sweep with nothing accepted
    /// the chunk is halved, rounding up. After an accepted candidate the search starts over.
    Exact,
}

/// A strategy's place in the reduction of a sequence that the caller holds.
///
/// Cloning is cheap, so a parallel caller can look ahead on either answer.
///
/// ```
/// use allpaths_reduce::{Search, Strategy};
///
/// let mut lines = vec!["a", "b", "crash", "c"];
/// let mut search = Search::new(Strategy::Fast, lines.len());
/// while let Some(cut) = search.cut() {
///     let candidate = [&lines[..cut.start], &lines[cut.end..]].concat();
///     let interesting = candidate.contains(&"crash");
///     if interesting {
///         lines = candidate;
///     }
///     search.record(interesting);
/// }
/// assert_eq!(lines, ["crash"]);
/// ```
#[derive(Clone, Debug)]
pub struct Search(State);

#[derive(Clone, Debug)]
enum State {
    Fast(Fast),
    Exact(Exact),
}

impl Search {
    /// Starts on an interesting sequence of `len` elements.
    pub fn new(strategy: Strategy, len: usize) -> Self {
        Self(match strategy {
            Strategy::Fast => State::Fast(Fast::new(len)),
            Strategy::Exact => State::Exact(Exact::new(len)),
        })
    }

    /// The range to delete from the current sequence for the next candidate, or `None` once the
    /// sequence is 1-minimal. The range is never empty.
    pub fn cut(&self) -> Option<Range<usize>> {
        match &self.0 {
            State::Fast(fast) => fast.cut(),
            State::Exact(exact) => exact.cut(),
        }
    }

    /// Takes the answer for the current [`cut`](Self::cut), if there is one. An interesting
    /// candidate becomes the current sequence.
    pub fn record(&mut self, interesting: bool) {
        let Some(cut) = self.cut() else { return };
        match (&mut self.0, interesting) {
            (State::Fast(fast), true) => fast.accept(cut),
            (State::Fast(fast), false) => fast.reject(cut),
            (State::Exact(exact), true) => exact.accept(cut),
            (State::Exact(exact), false) => exact.reject(cut),
        }
    }
}
