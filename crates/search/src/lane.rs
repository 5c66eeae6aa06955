//! A search with its account of work. This is also where `--trace` learns what each search does.

use crate::{
    search::{Progress, Search, Worker},
    tuning,
};
use allpaths_machine::Work;
use std::time::{Duration, Instant};

pub(crate) struct Lane<S: Search + ?Sized> {
    pub search: Box<S>,
    /// The work that it has had, each part divided by its weight at the time.
    pub charge: Work,
    pub spent: Work,
    time: Duration,
}

impl<S: Search + ?Sized> Lane<S> {
    pub fn new(search: Box<S>, charge: Work) -> Lane<S> {
        Lane { search, charge, spent: Work::default(), time: Duration::ZERO }
    }

    /// Gives the search one slice. Also tells how much work that took.
    pub fn advance(&mut self, worker: &mut Worker) -> (Progress, Work) {
        let (name, work_before, start) =
            (self.search.name(), worker.machine.work(), Instant::now());
        if self.time.is_zero() {
            log::info!("{name} starts");
        }
        let known = worker.findings.counterexamples.len();
        let progress = self.search.advance(worker, work_before + tuning::SLICE);
        let spent = worker.machine.work() - work_before;
        self.spent += spent;
        self.time += start.elapsed();
        for found in &worker.findings.counterexamples[known..] {
            log::info!("{name} finds a violation: {} at {}", found.kind.0, found.position);
        }
        match &progress {
            Progress::Open => {}
            Progress::Finished(_) => log::info!("{name} has accounted for every path"),
            Progress::Failed(gap) => log::info!("{name} fails: {gap}"),
        }
        (progress, spent)
    }

    /// For when the search gets no more turns.
    pub fn trace_time(&self) {
        if !self.time.is_zero() {
            log::info!("{} ran for {:.1?}", self.search.name(), self.time);
        }
    }
}
