//! The threads that take functions from one queue. Each reads the program for itself.
//!
//! A function gets a share of the time that is left, so that a hard one holds no other up. If that
//! runs out, it goes to the back of the queue, and is tried again if there is much more time for it
//! then.

use super::{
    Checked, Choice, Source,
    cache::Cache,
    source::{Listed, load_method},
};
use crate::{
    inputs::Inputs,
    limits::Limits,
    load,
    report::{self, Outcome},
    threads,
};
use allpaths_c::Loops;
use allpaths_ir::Optimise;
use allpaths_machine::{
    Control, Counterexample, InputError, Language, Options, Reason, Report, Verdict, ViolationKind,
};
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
/// However many functions wait, each may take one part in this many of the time limit.
const LEAST_SHARE: u32 = 20;

/// That no function is left, or why there is none.
type Answer = Result<(), InputError>;
type Done = Sender<Answer>;

pub struct Work {
    inputs: Inputs,
    options: Options,
    limits: Limits,
    control: Arc<Control>,
    start: Instant,
    threads: usize,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    listed: Vec<Listed>,
    functions: Vec<Checked>,
    unreached: Vec<String>,
    cache: Option<Cache>,
    /// Each with the time that it has had.
    waiting: VecDeque<(usize, Duration)>,
    running: usize,
    /// The switches that stop the running searches, and when, counted from the start.
    alarms: Vec<(Duration, Weak<AtomicBool>)>,
}

impl Work {
    pub fn start(
        inputs: Inputs,
        options: Options,
        limits: Limits,
        control: Arc<Control>,
        start: Instant,
    ) -> std::io::Result<(Arc<Work>, Receiver<Answer>)> {
        let threads = threads::count(&limits);
        let work = Arc::new(Work {
            inputs,
            options,
            limits,
            control,
            start,
            threads,
            shared: Mutex::default(),
        });
        let ((done, is_done), lead) = (mpsc::channel(), work.clone());
        load::spawn_with_large_stack(move || {
            lead.lead(&done).map_err(|error| done.send(Err(error)))
        })?;
        Ok((work, is_done))
    }

    /// The functions, whether or not they have all been verified, and the names of those that were
    /// left out.
    pub fn finish(&self) -> (Vec<Checked>, Vec<String>) {
        let Shared { listed, functions, unreached, cache, alarms, .. } =
            std::mem::take(&mut *self.shared());
        alarms
            .iter()
            .filter_map(|(_, switch)| switch.upgrade())
            .for_each(|switch| switch.store(true, Relaxed));
        let safe = listed
            .iter()
            .zip(&functions)
            .filter(|(_, it)| matches!(it.outcome.report.verdict, Verdict::Safe));
        // A note names a line, which may move, or rests on a comment, which the digest leaves out.
        let safe = safe.filter(|(_, it)| it.outcome.report.notes.is_empty());
        let safe = safe.filter_map(|(listed, it)| Some((listed.digest?, it.outcome.assumptions())));
        if let Some(cache) = cache {
            cache.save(safe);
        }
        (functions, unreached)
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lead(self: &Arc<Self>, done: &Done) -> Result<(), InputError> {
        let source = Source::load(&self.inputs, Optimise::Yes, self.control.clone())?;
        let mut shared = Shared { listed: source.list(), ..Shared::default() };
        if let Source::C(functions) = &source {
            shared.unreached = functions.unreached();
            shared.cache = (!self.limits.no_cache)
                .then(|| Cache::open(&self.inputs.paths, &self.options.checks))
                .flatten();
        }
        for (index, Listed { name, position, has_contract, digest }) in
            shared.listed.iter().cloned().enumerate()
        {
            let cached = shared
                .cache
                .as_ref()
                .zip(digest)
                .and_then(|(cache, digest)| cache.assumptions(digest));
            let (mut report, is_cached) = (Report::unknown(Reason::Interrupted), cached.is_some());
            match cached {
                Some(assumptions) => {
                    report.verdict = Verdict::Safe;
                    report.assumptions = assumptions.into_iter().map(Into::into).collect();
                }
                None => shared.waiting.push_back((index, Duration::ZERO)),
            }
            let (choice, outcome) = (Choice { index, ..Choice::default() }, Outcome::of(report));
            shared.functions.push(Checked {
                name,
                position,
                has_contract,
                is_cached,
                choice,
                outcome,
            });
        }
        *self.shared() = shared;
        let (watcher, for_helpers) = (self.clone(), done.clone());
        std::thread::Builder::new()
            .spawn(move || watcher.watch(for_helpers))
            .map_err(|error| InputError::Invalid(error.to_string()))?;
        self.work(source, done);
        Ok(())
    }

    /// Rings the alarms. Calls in helpers once the work has taken as long as reading the program
    /// will take them.
    fn watch(self: Arc<Self>, done: Done) {
        let mut helpers_at = Some(2 * self.start.elapsed());
        loop {
            std::thread::sleep(TICK);
            let (is_over, now, mut shared) =
                (self.control.interrupt.load(Relaxed), self.start.elapsed(), self.shared());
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
        let control = Control { interrupt: self.control.interrupt.clone(), ..Control::default() };
        // A file may have changed since the lead read it.
        if let Ok(source) = Source::load(&self.inputs, Optimise::Yes, control.into())
            && source.list() == self.shared().listed.clone()
        {
            self.work(source, done);
        }
    }

    fn work(&self, mut source: Source, done: &Done) {
        while let Some((index, share)) = self.next(done) {
            let start = Instant::now();
            let checked = catch_unwind(AssertUnwindSafe(|| self.check(&mut source, index, share)));
            let (mut report, loops) = checked.unwrap_or_else(|_| (report::panicked(), Loops::Cut));
            // A place would set one function's sentence apart from another's, and go stale in the
            // cache.
            for assumption in &mut report.assumptions {
                assumption.first_needed_at = None;
            }
            let outcome = Outcome { time: start.elapsed(), ..Outcome::of(report) };
            let (was_stopped, mut shared) =
                (outcome.gaps().iter().any(|gap| gap.reason == Reason::Interrupted), self.shared());
            let Some(function) = shared.functions.get_mut(index) else { return };
            (function.outcome, function.choice.loops) = (outcome, loops);
            shared.waiting.extend(was_stopped.then_some((index, share)));
            shared.running -= 1;
        }
    }

    /// A function, and the time that it may take.
    fn next(&self, done: &Done) -> Option<(usize, Duration)> {
        let mut shared = self.shared();
        let left = self.limits.timeout.saturating_sub(self.start.elapsed());
        while let Some((index, had)) =
            shared.waiting.pop_front().filter(|_| !self.control.interrupt.load(Relaxed))
        {
            let rounds = u32::try_from(1 + shared.waiting.len() / self.threads).unwrap_or(u32::MAX);
            let share = (left / rounds).max(self.limits.timeout / LEAST_SHARE).min(left);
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

    fn check(&self, source: &mut Source, index: usize, share: Duration) -> (Report, Loops) {
        let functions = match source {
            Source::C(functions) => functions,
            Source::Java { config, methods } => {
                let report = match load_method(config, &methods[index]) {
                    Ok(program) => self.search(&program, share),
                    Err(InputError::Invalid(cause)) => Report::unknown(Reason::Unsupported(cause)),
                    Err(_) => Report::unknown(Reason::Interrupted),
                };
                return (report, Loops::Cut);
            }
        };
        let program = functions.select(index, Loops::Cut);
        let mut report = self.search(program, share);
        let is_vacuous = matches!(&report.verdict, Verdict::Unknown(it) if matches!(it.gaps[0].reason, Reason::Vacuous(_)));
        match &mut report.verdict {
            verdict
                if (is_vacuous || matches!(verdict, Verdict::Safe))
                    && let Some(error) = program.unsatisfied_setup() =>
            {
                report = Report::unknown(Reason::BadInput(error))
            }
            Verdict::Violation(found) if program.has_cut_loop() => {
                // The path began in a state that an invariant allows, which need not be one that
                // the loop reaches.
                let real = self
                    .search(functions.select(index, Loops::Run), self.limits.timeout / LEAST_SHARE);
                if let Verdict::Violation(_) = real.verdict {
                    return (real, Loops::Run);
                }
                found.iter_mut().for_each(|found| {
                    blame_invariant(found, matches!(real.verdict, Verdict::Safe))
                });
            }
            Verdict::Unknown(_) if program.doubts_a_loop() => {
                // The usual proofs know more ways in which a loop ends, or hangs.
                let real = self
                    .search(functions.select(index, Loops::Run), self.limits.timeout / LEAST_SHARE);
                if !matches!(real.verdict, Verdict::Unknown(_)) {
                    return (real, Loops::Run);
                }
            }
            _ => {}
        }
        (report, Loops::Cut)
    }

    fn search(&self, language: &dyn Language, time: Duration) -> Report {
        let (control, mut report) = (Control::default(), Report::unknown(Reason::Interrupted));
        self.shared()
            .alarms
            .push((self.start.elapsed().saturating_add(time), Arc::downgrade(&control.interrupt)));
        control.interrupt.fetch_or(self.control.interrupt.load(Relaxed), Relaxed);
        allpaths_machine::verify(language, &self.options, &control, |delivered| report = delivered);
        self.control.paths.fetch_add(report.statistics.paths, Relaxed);
        report
    }
}

fn blame_invariant(found: &mut Counterexample, is_certain: bool) {
    let verdict = match is_certain {
        true => "No concrete run shows this: a loop's invariant is too weak",
        false => "No concrete run was found that shows this: a loop's invariant may be too weak",
    };
    found.message = format!("{}. {verdict}", found.message);
    (found.kind, found.rule, found.detail) = (ViolationKind::CONTRACT, None, None);
}
