//! Runs the searches on one thread, and calls in others if a verdict is slow to come.
//!
//! The threads share no terms or states: each reads the program for itself. If the search is wide,
//! they follow pieces of its paths. If not, one of them takes over the proof attempts. The first
//! verdict wins.

use crate::{
    inputs::Inputs,
    limits::{self, Limit, Limits},
    load,
};
use allpaths_ir::Optimise;
use allpaths_machine::{
    Board, Control, InputError, Language, Options, Report, Role, Technique, Verdict,
};
use anyhow::{Result, anyhow};
use std::{
    sync::{
        Arc,
        atomic::Ordering::Relaxed,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    time::{Duration, Instant},
};

/// Most programs are settled before a second thread would have read them.
const ALONE: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(10);
/// How long the lead has to offer paths, before the second thread takes the proof attempts instead.
const OFFER_WAIT: Duration = Duration::from_millis(30);
const MOST_THREADS: u64 = 256;
/// Under `ulimit -v`, this keeps the stacks within a quarter of the room.
const ADDRESSES_FOR_A_THREAD: u64 = 2 << 30;

pub type Answer = Result<Report, InputError>;

/// How many threads may search.
pub fn count(limits: &Limits) -> usize {
    let most = (limits::addresses() / ADDRESSES_FOR_A_THREAD).clamp(1, MOST_THREADS) as usize;
    limits
        .jobs
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, usize::from)
        .min(most)
}

/// Waits for the first answer or for a limit, and then stops the threads that are still at work.
pub fn first_answer<T>(
    answers: &Receiver<T>,
    limits: &Limits,
    control: &Control,
    start: Instant,
) -> Result<(Option<T>, Option<Limit>)> {
    let supervised = limits.supervise(start, control, answers);
    control.interrupt.store(true, Relaxed);
    supervised
}

/// Does work that reads a program, and waits for it.
pub fn with_large_stack<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    load::spawn_with_large_stack(work)?
        .join()
        .map_err(|_| anyhow!("internal error: a thread panicked"))
}

#[derive(Clone)]
pub struct Job {
    pub inputs: Inputs,
    pub sources: load::Sources,
    pub options: Options,
    pub control: Arc<Control>,
}

/// A thread that works for the lead. Without it, the lead does all the work.
#[derive(Clone)]
struct Helper {
    job: Job,
    board: Arc<Board>,
    answers: Sender<Answer>,
}

impl Job {
    /// The first answer that arrives is the one to report.
    pub fn start(self, threads: usize) -> std::io::Result<Receiver<Answer>> {
        let (sender, answers) = mpsc::channel();
        load::spawn_with_large_stack(move || self.lead(threads, &sender))?;
        Ok(answers)
    }

    fn load(&self, control: Arc<Control>) -> Result<Box<dyn Language>, InputError> {
        load::whole_program(&self.inputs, self.sources.clone(), Optimise::Yes, control)
    }

    // Nobody listens any more once a limit has passed, so a send may fail.
    fn lead(mut self, threads: usize, answers: &Sender<Answer>) {
        let language = match self.load(self.control.clone()) {
            Ok(language) => language,
            Err(error) => return drop(answers.send(Err(error))),
        };
        let (searching, is_over) = mpsc::channel::<()>();
        let (attempting, has_attempted) = mpsc::channel::<()>();
        // Each of these is about all that one search has seen.
        let is_one_search = self.options.keep_going
            || self.options.surveys
            || !matches!(self.options.role, Role::Alone);
        if threads > 1 && !is_one_search {
            let helper = Helper {
                job: self.clone(),
                board: self.control.board.clone(),
                answers: answers.clone(),
            };
            self.options.role = Role::Lead(helper.board.clone());
            drop(load::spawn_with_large_stack(move || {
                if is_over.recv_timeout(ALONE) == Err(RecvTimeoutError::Timeout) {
                    helper.work_as_first_of(threads - 1, attempting);
                }
            }));
        } else {
            drop(attempting);
        }
        allpaths_machine::verify(&*language, &self.options, &self.control, |report| {
            drop(searching);
            self.control.board.is_closed.store(true, Relaxed);
            let is_open = || {
                matches!(report.verdict, Verdict::Unknown(_))
                    && !self.control.interrupt.load(Relaxed)
            };
            while is_open() && has_attempted.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {}
            drop(answers.send(Ok(report)));
        });
    }
}

impl Helper {
    fn work_as_first_of(self, helpers: usize, attempting: Sender<()>) {
        for other in std::iter::repeat_n(self.clone(), helpers - 1) {
            drop(load::spawn_with_large_stack(move || other.follow_paths()));
        }
        if self.awaits_offer(Some(OFFER_WAIT)) {
            drop(attempting);
        } else {
            self.attempt_proofs(attempting);
        }
        self.follow_paths();
    }

    fn awaits_offer(&self, longest: Option<Duration>) -> bool {
        let start = Instant::now();
        let is_over =
            || self.board.is_closed.load(Relaxed) || self.job.control.interrupt.load(Relaxed);
        self.board.idle_threads.fetch_add(1, Relaxed);
        while !self.board.has_offer()
            && !is_over()
            && longest.is_none_or(|longest| start.elapsed() < longest)
        {
            std::thread::sleep(POLL);
        }
        self.board.idle_threads.fetch_sub(1, Relaxed);
        self.board.has_offer() && !is_over()
    }

    fn follow_paths(&self) {
        if self.awaits_offer(None)
            && let Ok(language) = self.load()
        {
            self.verify(
                &*language,
                &Options { role: Role::Helper(self.board.clone()), ..self.job.options.clone() },
                (),
            );
        }
    }

    /// Drops `attempting` once it has answered, or knows that it will not.
    fn attempt_proofs(&self, attempting: Sender<()>) {
        let Ok(language) = self.load() else { return };
        let mut options = self.job.options.clone();
        options.switched_off.extend([Technique::PlainSearch, Technique::Guessing]);
        self.job.control.attempts_run_elsewhere.store(true, Relaxed);
        self.verify(&*language, &options, attempting);
    }

    /// Shares only the interrupt: what is watched and shown is the lead's work.
    fn control(&self) -> Control {
        Control { interrupt: self.job.control.interrupt.clone(), ..Control::default() }
    }

    fn load(&self) -> Result<Box<dyn Language>, InputError> {
        self.job.load(Arc::new(self.control()))
    }

    fn verify(&self, language: &dyn Language, options: &Options, held_until_answered: impl Sized) {
        allpaths_machine::verify(language, options, &self.control(), |report| {
            if !matches!(report.verdict, Verdict::Unknown(_)) {
                drop(self.answers.send(Ok(report)));
            }
            drop(held_until_answered);
        });
    }
}
