//! The threads that take functions from one queue. Each reads the program for itself.
//!
//! A function gets a share of the time that is left, so that a hard one holds no other up. If that
//! runs out, it goes to the back of the queue, and is tried again if there is much more time for it
//! then.

use super::{cache::Cache, check::check};
use crate::{
    load::{self, Entries, Listed},
    outcome::{Cause, Function, Outcome},
    request::Request,
    threads,
};
use allpaths_c::Loops;
use allpaths_frontend::{InputError, Supervision};
use allpaths_ir::Optimise;
use allpaths_machine::{Language, Reason};
use allpaths_search::{Control, Report};
use std::{
    collections::VecDeque,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, Sender},
    },
    time::{Duration, Instant},
};

const TICK: Duration = Duration::from_millis(5);
/// However many functions wait, a later try may take one part in this many of the time limit.
const LEAST_SHARE: u32 = 20;
/// It gets there in steps of this factor, so that a few hard functions do not use up the time of
/// the many that need a little more.
const GROWTH: u32 = 4;

/// That no function is left, or why there is none.
type Answer = Result<(), InputError>;
type Done = Sender<Answer>;

pub struct Work {
    request: Request,
    threads: usize,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    listed: Vec<Listed>,
    functions: Vec<Function>,
    unreached: Vec<String>,
    cache: Option<Cache>,
    /// Each with the time that it has had.
    waiting: VecDeque<(usize, Duration)>,
    running: usize,
    /// The switches that stop the running searches, and when, counted from the start.
    alarms: Vec<(Duration, Weak<AtomicBool>)>,
}

impl Work {
    pub fn start(request: Request) -> std::io::Result<(Arc<Work>, Receiver<Answer>)> {
        let threads = threads::count(&request.limits);
        let work = Arc::new(Work { request, threads, shared: Mutex::default() });
        let ((done, is_done), lead) = (mpsc::channel(), work.clone());
        load::spawn_with_large_stack(move || {
            lead.lead(&done).map_err(|error| done.send(Err(error)))
        })?;
        Ok((work, is_done))
    }

    /// The functions, whether or not they have all been verified, and the names of those that were
    /// left out.
    pub fn finish(&self) -> (Vec<Function>, Vec<String>) {
        let Shared { listed, functions, unreached, cache, alarms, .. } =
            std::mem::take(&mut *self.shared());
        alarms
            .iter()
            .filter_map(|(_, switch)| switch.upgrade())
            .for_each(|switch| switch.store(true, Relaxed));
        // A note names a line, which may move, or rests on a comment, which the digest leaves out.
        let safe = listed.iter().zip(&functions);
        let safe = safe.filter(|(_, it)| it.outcome.is_safe() && it.outcome.notes.is_empty());
        let safe =
            safe.filter_map(|(listed, it)| Some((listed.digest?, it.outcome.assumptions.clone())));
        if let Some(cache) = cache {
            cache.save(safe);
        }
        (functions, unreached)
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lead(self: &Arc<Self>, done: &Done) -> Result<(), InputError> {
        let entries =
            Entries::load(&self.request.inputs, Optimise::Yes, self.request.supervision.clone())?;
        let mut shared = Shared { listed: entries.list(), ..Shared::default() };
        if let Entries::C(functions) = &entries {
            shared.unreached = functions.unreached();
            shared.cache = (!self.request.limits.no_cache)
                .then(|| Cache::open(&self.request.inputs.paths, &self.request.options.checks))
                .flatten();
        }
        if let Entries::Tests { disabled, .. } = &entries {
            shared.unreached = disabled.clone();
        }
        for (index, Listed { name, position, has_contract, digest }) in
            shared.listed.iter().cloned().enumerate()
        {
            let cached = shared
                .cache
                .as_ref()
                .zip(digest)
                .and_then(|(cache, digest)| cache.assumptions(digest));
            let is_cached = cached.is_some();
            if !is_cached {
                shared.waiting.push_back((index, Duration::ZERO));
            }
            shared.functions.push(Function {
                name,
                location: position.map(Into::into),
                has_contract,
                is_test: self.request.inputs.tests,
                is_cached,
                outcome: cached
                    .map_or_else(|| Outcome::unknown(Reason::Interrupted), Outcome::cached),
                loops: Loops::Cut,
            });
        }
        *self.shared() = shared;
        let (watcher, for_helpers) = (self.clone(), done.clone());
        std::thread::Builder::new()
            .spawn(move || watcher.watch(for_helpers))
            .map_err(|error| InputError::Invalid(error.to_string()))?;
        self.work(entries, done);
        Ok(())
    }

    /// Rings the alarms. Calls in helpers once the work has taken as long as reading the program
    /// will take them.
    fn watch(self: Arc<Self>, done: Done) {
        let mut helpers_at = Some(2 * self.request.start.elapsed());
        loop {
            std::thread::sleep(TICK);
            let (is_over, now, mut shared) =
                (self.is_interrupted(), self.request.start.elapsed(), self.shared());
            shared.alarms.retain(|(due, switch)| {
                switch.upgrade().map(|it| it.fetch_or(is_over || now >= *due, Relaxed)).is_some()
            });
            if is_over && shared.alarms.is_empty() {
                return;
            }
            let helpers = helpers_at
                .take_if(|at| now >= *at)
                .map_or(0, |_| shared.waiting.len().min(self.threads - 1));
            for (helper, done) in std::iter::repeat_n((self.clone(), done.clone()), helpers) {
                drop(load::spawn_with_large_stack(move || helper.help(&done)));
            }
        }
    }

    fn help(&self, done: &Done) {
        let interrupt = self.request.control.interrupt.clone();
        let supervision = Supervision { interrupt, ..Supervision::default() };
        // A file may have changed since the lead read it.
        if let Ok(entries) = Entries::load(&self.request.inputs, Optimise::Yes, supervision.into())
            && entries.list() == self.shared().listed.clone()
        {
            self.work(entries, done);
        }
    }

    fn work(&self, mut entries: Entries, done: &Done) {
        while let Some((index, share)) = self.next(done) {
            let start = Instant::now();
            let search = |language: &dyn Language, loops| match loops {
                Loops::Cut => self.search(language, share),
                Loops::Run => self.search(language, self.least_share()),
            };
            let checked = catch_unwind(AssertUnwindSafe(|| check(&mut entries, index, search)));
            let (mut outcome, loops) =
                checked.unwrap_or_else(|_| (Outcome::panicked(), Loops::Cut));
            outcome.statistics.time = start.elapsed();
            let was_stopped = outcome.reason(Cause::Interrupted).is_some();
            let mut shared = self.shared();
            let Some(function) = shared.functions.get_mut(index) else { return };
            (function.outcome, function.loops) = (outcome, loops);
            if was_stopped {
                shared.waiting.push_back((index, share));
            }
            shared.running -= 1;
        }
    }

    /// A function, and the time that it may take.
    fn next(&self, done: &Done) -> Option<(usize, Duration)> {
        let mut shared = self.shared();
        let left = self.request.limits.timeout.saturating_sub(self.request.start.elapsed());
        while let Some((index, had)) = shared.waiting.pop_front().filter(|_| !self.is_interrupted())
        {
            let rounds = u32::try_from(1 + shared.waiting.len() / self.threads).unwrap_or(u32::MAX);
            let least = self.least_share().min(had.saturating_mul(GROWTH));
            let share = (left / (rounds + 1)).max(least).min(left);
            let share = if shared.waiting.is_empty() { left } else { share };
            if share / 2 > had {
                shared.running += 1;
                return Some((index, share));
            }
        }
        if shared.running == 0 {
            // Nobody listens any more once a limit has passed.
            let _ = done.send(Ok(()));
        }
        None
    }

    fn is_interrupted(&self) -> bool {
        self.request.control.interrupt.load(Relaxed)
    }

    fn least_share(&self) -> Duration {
        self.request.limits.timeout / LEAST_SHARE
    }

    fn search(&self, language: &dyn Language, time: Duration) -> Report {
        let (control, mut report) = (Control::default(), Report::unknown(Reason::Interrupted));
        self.shared().alarms.push((
            self.request.start.elapsed().saturating_add(time),
            Arc::downgrade(&control.interrupt),
        ));
        control.interrupt.fetch_or(self.is_interrupted(), Relaxed);
        allpaths_search::verify(language, &self.request.options, &control, |delivered| {
            report = delivered
        });
        self.request.control.paths.fetch_add(report.statistics.paths, Relaxed);
        report
    }
}
