//! How a caller steers a verification, and watches it.

use super::{Board, Role};
use allpaths_smt::ExternalSolver;
use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicU64},
    },
};

/// What can be switched off. No verdict may depend on one, only whether and how soon it is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    LoopStateMatching,
    FastPath,
    PlainSearch,
    Approximation,
    Guessing,
    Merging,
    Generalising,
    CaseSplitting,
    Polynomials,
    Induction,
    HeapSummaries,
    RecursionSummaries,
}

impl Technique {
    pub const ALL: &[(Technique, &str)] = &[
        (Technique::LoopStateMatching, "loop-state-matching"),
        (Technique::FastPath, "fast-path"),
        (Technique::PlainSearch, "plain-search"),
        (Technique::Approximation, "approximation"),
        (Technique::Guessing, "guessing"),
        (Technique::Merging, "merging"),
        (Technique::Generalising, "generalising"),
        (Technique::CaseSplitting, "case-splitting"),
        (Technique::Polynomials, "polynomials"),
        (Technique::Induction, "k-induction"),
        (Technique::HeapSummaries, "heap-summaries"),
        (Technique::RecursionSummaries, "recursion-summaries"),
    ];
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub checks: crate::Checks,
    pub keep_going: bool,
    pub switched_off: Vec<Technique>,
    pub solver: Option<Arc<dyn ExternalSolver>>,
    pub role: Role,
    /// Whether the report is to have a [`Survey`](crate::Survey). Only for [`Role::Alone`].
    pub surveys: bool,
    /// Ends the search after about so many milliseconds' worth of counted work.
    pub budget: Option<u64>,
}

impl Options {
    pub fn uses(&self, technique: Technique) -> bool {
        !self.switched_off.contains(&technique)
    }
}

/// Shared with the thread that keeps the limits and shows progress.
#[derive(Debug, Default)]
pub struct Control {
    /// Once this is set, the verification soon reports what it has.
    pub interrupt: Arc<AtomicBool>,
    /// Once this is set, the verification leaves merging and generalising to another thread.
    pub attempts_run_elsewhere: AtomicBool,
    pub board: Arc<Board>,
    pub paths: AtomicU64,
    pub open_paths: AtomicU64,
    pub states: AtomicU64,
    /// The ids of the processes that work for it, such as a compiler. Their memory counts as its
    /// own.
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
