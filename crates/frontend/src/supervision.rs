//! Lets the thread that keeps the limits watch a program being loaded, and stop that.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError, atomic::AtomicBool},
};

#[derive(Debug, Default)]
pub struct Supervision {
    /// Once this is set, loading soon gives up.
    pub interrupt: Arc<AtomicBool>,
    /// The ids of the processes that work for allpaths, such as a compiler. Their memory counts as
    /// its own.
    pub children: Underway<u32>,
    /// The source that is being read. A preprocessor can only be watched from outside.
    pub reading: Underway<PathBuf>,
}

/// What some threads are busy with, for another to see.
#[derive(Debug, Default)]
pub struct Underway<T>(Mutex<Vec<T>>);

impl<T: Clone + PartialEq> Underway<T> {
    /// Lists the item for as long as `work` takes.
    pub fn during<R>(&self, item: T, work: impl FnOnce() -> R) -> R {
        self.items().push(item.clone());
        let result = work();
        self.items().retain(|listed| *listed != item);
        result
    }

    pub fn items(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
