//! The memory of a run: one lane for the current sequence and one for the candidate, swapped on
//! acceptance.

use crate::{Error, Search, Strategy};

/// All the memory that a reduction needs, reusable for any number of runs.
///
/// A result borrows the workspace, so the next run can start once the result is no longer used:
///
/// ```
/// # use allpaths_reduce::{Strategy, Workspace};
/// let mut workspace = Workspace::new([0; 8]);
/// let first = workspace.reduce(b"ab", Strategy::Fast, 9, |bytes| bytes.contains(&b'a')).unwrap();
/// assert_eq!(first.elements, b"a");
/// workspace.reduce(b"cd", Strategy::Fast, 9, |_| true).unwrap();
/// ```
///
/// but no sooner:
///
/// ```compile_fail,E0499
/// # use allpaths_reduce::{Strategy, Workspace};
/// let mut workspace = Workspace::new([0; 8]);
/// let first = workspace.reduce(b"ab", Strategy::Fast, 9, |bytes| bytes.contains(&b'a')).unwrap();
/// workspace.reduce(b"cd", Strategy::Fast, 9, |_| true).unwrap();
/// assert_eq!(first.elements, b"a");
/// ```
#[derive(Clone, Debug)]
pub struct Workspace<M> {
    memory: M,
}

/// The result of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reduced<'w, T> {
    /// The shortest interesting subsequence found.
    pub elements: &'w [T],
    /// The calls of the oracle, the one on the input included.
    pub attempts: u64,
    /// The accepted candidates.
    pub reductions: u64,
    /// Why the run ended.
    pub completion: Completion,
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Completion {
    /// Deleting any one element of the result gives a candidate that the oracle rejected.
    OneMinimal,
    /// The attempts ran out first.
    BudgetExhausted,
}

#[cfg(feature = "alloc")]
impl<T: Copy + Default> Workspace<alloc::vec::Vec<T>> {
    /// Allocates, once, for inputs of up to `capacity` elements.
    ///
    /// # Panics
    ///
    /// If twice `capacity` is more than a `Vec` can hold.
    pub fn with_capacity(capacity: usize) -> Self {
        Self::new(alloc::vec![T::default(); capacity.saturating_mul(2)])
    }
}

impl<M> Workspace<M> {
    /// Works in the caller's array, mutable slice or vector, whatever it holds. An input may be
    /// half as long.
    pub const fn new(memory: M) -> Self {
        Self { memory }
    }

    /// Finds a short subsequence of `input` that `oracle` calls interesting, in at most
    /// `max_attempts` calls. The first call is on `input` itself.
    ///
    /// # Errors
    ///
    /// If `max_attempts` is 0, or `input` is too large or not interesting.
    pub fn reduce<T: Copy>(
        &mut self,
        input: &[T],
        strategy: Strategy,
        max_attempts: u64,
        mut oracle: impl FnMut(&[T]) -> bool,
    ) -> Result<Reduced<'_, T>, Error>
    where
        M: AsMut<[T]>,
    {
        self.try_reduce(input, strategy, max_attempts, |candidate| Ok(oracle(candidate)))
    }

    /// Like [`reduce`](Self::reduce), for an oracle that can fail.
    ///
    /// # Errors
    ///
    /// Those of `reduce`, and the oracle's first error, which ends the run.
    pub fn try_reduce<T: Copy, E>(
        &mut self,
        input: &[T],
        strategy: Strategy,
        max_attempts: u64,
        mut oracle: impl FnMut(&[T]) -> Result<bool, E>,
    ) -> Result<Reduced<'_, T>, Error<E>>
    where
        M: AsMut<[T]>,
    {
        if max_attempts == 0 {
            return Err(Error::ZeroBudget);
        }
        let memory = self.memory.as_mut();
        let (mut len, capacity) = (input.len(), memory.len() / 2);
        if len > capacity {
            return Err(Error::InputTooLarge { len, capacity });
        }
        if !oracle(input).map_err(Error::Oracle)? {
            return Err(Error::NotInteresting);
        }

        let (mut current, mut spare) = memory.split_at_mut(capacity);
        current[..len].copy_from_slice(input);
        let mut search = Search::new(strategy, len);
        let (mut attempts, mut reductions) = (1, 0);
        let completion = loop {
            let Some(cut) = search.cut() else { break Completion::OneMinimal };
            if attempts == max_attempts {
                break Completion::BudgetExhausted;
            }
            let candidate = &mut spare[..len - cut.len()];
            candidate[..cut.start].copy_from_slice(&current[..cut.start]);
            candidate[cut.start..].copy_from_slice(&current[cut.end..len]);
            attempts += 1;
            let interesting = oracle(candidate).map_err(Error::Oracle)?;
            if interesting {
                core::mem::swap(&mut current, &mut spare);
                len -= cut.len();
                reductions += 1;
            }
            search.record(interesting);
        };
        Ok(Reduced { elements: &current[..len], attempts, reductions, completion })
    }
}
