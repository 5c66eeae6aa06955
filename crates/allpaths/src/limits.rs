//! Keeps the limits on time and memory, and shows progress, while another thread verifies.

use crate::exhaustion;
use allpaths_frontend::Supervision;
use allpaths_search::Control;
use anyhow::{Result, ensure};
use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressStyle};
use rustix::process::{Resource, Signal, getrlimit, kill_process};
use std::{
    fmt,
    path::PathBuf,
    sync::{
        atomic::Ordering::Relaxed,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

const TICK: Duration = Duration::from_millis(20);
/// How long the verifier has to say what it learnt, once it is told to stop.
const GRACE: Duration = Duration::from_millis(300);
const QUIET_START: Duration = Duration::from_secs(1);
/// The memory that reading one source may take. SQLite's 9 MB need an eighth of it.
const MOST_FOR_A_SOURCE: u64 = 1 << 30;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Give up after this much wall time
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    pub timeout: Duration,

    /// Give up when using this much memory, such as 6G [default: half of the machine's, or of
    /// ulimit -v]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,

    /// Use at most this many threads [default: all cores]
    #[arg(long, value_name = "N")]
    pub jobs: Option<std::num::NonZeroUsize>,

    /// Verify every function again, and remember no result
    #[arg(long)]
    pub no_cache: bool,

    #[arg(skip)]
    pub hides_progress: bool,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .filter(|time| !time.is_zero())
        .ok_or_else(|| "expected a positive number of seconds, such as 2.5".into())
}

pub fn parse_size(text: &str) -> Result<u64, String> {
    let size = parse_size::Config::new().with_binary().parse_size(text).ok();
    size.filter(|bytes| *bytes > 0).ok_or_else(|| "expected a size such as 500M or 6G".into())
}

/// Why the verifier was told to stop.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Time(Duration),
    Memory(u64),
    Signal,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Time(time) => {
                write!(f, "the time limit of {} s was reached", time.as_secs_f64())
            }
            Limit::Memory(bytes) => {
                write!(f, "the memory limit of {} was reached", HumanBytes(*bytes))
            }
            Limit::Signal => write!(f, "interrupted"),
        }
    }
}

impl Limits {
    pub fn quiet(timeout: Duration) -> Limits {
        Limits { timeout, memory: None, jobs: None, no_cache: false, hides_progress: true }
    }

    /// Waits for the verifier's answer. Also gives the limit that was reached, if one was; then
    /// there may be no answer.
    pub fn supervise<T>(
        &self,
        start: Instant,
        control: &Control,
        supervision: &Supervision,
        answer: &Receiver<T>,
    ) -> Result<(Option<T>, Option<Limit>)> {
        let (mut system, mut progress, mut reading) = (None, None, Reading::default());
        let limit = loop {
            match answer.recv_timeout(TICK.min(self.timeout.saturating_sub(start.elapsed()))) {
                Err(RecvTimeoutError::Timeout) => {}
                finished => {
                    return Ok((
                        finished.ok(),
                        control.interrupt.load(Relaxed).then_some(Limit::Signal),
                    ));
                }
            }
            let (system, total) = system.get_or_insert_with(system_and_its_memory);
            let (used, allowed) = (
                memory_in_use(system, supervision),
                self.memory.unwrap_or(addresses().min(*total) / 2),
            );
            reading.check(supervision, used)?;
            // Helpers only make the search faster, and must not make it run out of memory.
            control.board.is_closed.fetch_or(used > allowed / 2, Relaxed);
            if start.elapsed() >= self.timeout {
                break Limit::Time(self.timeout);
            } else if used > allowed {
                break Limit::Memory(allowed);
            } else if exhaustion::notice() {
                break Limit::Memory(addresses().min(*total));
            } else if control.interrupt.load(Relaxed) {
                break Limit::Signal;
            } else if start.elapsed() > QUIET_START && !self.hides_progress {
                progress
                    .get_or_insert_with(progress_line)
                    .set_message(describe_progress(start, control, used));
            }
        };
        control.interrupt.store(true, Relaxed);
        // A preprocessor has learnt nothing, and would only go on growing.
        let grace = if reading.file.is_some() { Duration::ZERO } else { GRACE };
        let answer = answer.recv_timeout(grace).ok();
        // The thread that started a child ends it too, but may not get to that before the process
        // ends.
        for child in supervision
            .children
            .items()
            .iter()
            .filter_map(|id| rustix::process::Pid::from_raw(*id as i32))
        {
            let _ = kill_process(child, Signal::KILL);
        }
        Ok((answer, Some(limit)))
    }
}

/// What `ulimit -v` allows, in bytes.
pub fn addresses() -> u64 {
    getrlimit(Resource::As).current.unwrap_or(u64::MAX)
}

/// The source that was being read at the last tick, and the memory in use when it was first seen.
#[derive(Default)]
struct Reading {
    file: Option<PathBuf>,
    used_before: u64,
}

impl Reading {
    /// A few lines of macros can expand to any size.
    fn check(&mut self, supervision: &Supervision, used: u64) -> Result<()> {
        let file = supervision.reading.items().first().cloned();
        if file != self.file {
            *self = Reading { file, used_before: used };
        }
        let Some(file) = &self.file else { return Ok(()) };
        // Under `ulimit -v`, stacks take some of the room, and a growing list needs three times its
        // size.
        let most = MOST_FOR_A_SOURCE.min(addresses() / 6);
        ensure!(
            used <= self.used_before + most,
            "{}: reading it takes more than {} of memory. Does a macro or an include expand \
             without end?",
            file.display(),
            HumanBytes(most)
        );
        Ok(())
    }
}

/// In a container, the memory is the container's.
fn system_and_its_memory() -> (System, u64) {
    let mut system = System::new();
    system.refresh_memory();
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    (system, total)
}

fn memory_in_use(system: &mut System, supervision: &Supervision) -> u64 {
    let ids: Vec<_> = supervision
        .children
        .items()
        .iter()
        .copied()
        .chain([std::process::id()])
        .map(Pid::from_u32)
        .collect();
    let memory = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&ids), true, memory);
    ids.iter().filter_map(|id| system.process(*id)).map(sysinfo::Process::memory).sum()
}

/// Draws only if standard error is a terminal, and clears itself when dropped.
fn progress_line() -> ProgressBar {
    ProgressBar::new_spinner()
        .with_style(ProgressStyle::with_template("{wide_msg}").expect("the template is valid"))
}

fn describe_progress(start: Instant, control: &Control, memory: u64) -> String {
    let [paths, open, states] =
        [&control.paths, &control.open_paths, &control.states].map(|n| HumanCount(n.load(Relaxed)));
    format!(
        "{} s: {paths} paths done, {open} open, {states} states, {}",
        start.elapsed().as_secs(),
        HumanBytes(memory)
    )
}
