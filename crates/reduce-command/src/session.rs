//! One reduction from start to end: test the original, then take the answers in order and save each
//! improvement.

use std::fs;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::args::{Args, Strategy};
use crate::candidate::{Candidate, Text};
use crate::files::{Files, Saver};
use crate::lookahead::{Cache, Node};
use crate::passes;
use crate::report::{self, Completion, Progress, Tally};
use crate::runner::{Pool, Runner, Sandboxes, Test, Verdict};
use crate::schedule::Reduction;
use crate::syntax::Dialect;

const SHORTEST_DEFAULT_TIMEOUT: Duration = Duration::from_secs(1);
const LONGEST_DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);
/// The first estimate of how often candidates are accepted.
const FIRST_ACCEPTANCE: f64 = 0.3;
/// The weight of the latest answer in that estimate.
const RECENCY: f64 = 0.03;

struct Session<'a> {
    args: &'a Args,
    files: &'a Files,
    interrupted: &'a AtomicBool,
    saver: Saver<'a>,
    progress: Progress,
    tally: Tally,
    extras: u64,
}

pub(crate) fn reduce(args: &Args, paths: &[PathBuf], test: &Test) -> Result<ExitCode> {
    let (files, texts) = Files::read(paths)?;
    let interrupted = Arc::default();
    crate::interrupt_on_signals(&interrupted).context("cannot handle signals")?;
    let sandboxes = Sandboxes::new(args.save_temps)?;
    if let Some(root) = sandboxes.kept() {
        report::note(format_args!("The tests' folders are kept in {}", root.display()));
    }
    let runner = Runner { test, files: &files, sandboxes: &sandboxes, repeat: args.repeat };
    let workers =
        args.parallelism.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (saver, progress, tally) =
        (Saver::new(&files), Progress::new(), Tally::new(&files, &texts));
    let mut session = Session {
        args,
        files: &files,
        interrupted: &interrupted,
        saver,
        progress,
        tally,
        extras: 0,
    };

    let completion = std::thread::scope(|scope| {
        let mut pool =
            Pool::new(scope, &runner, workers, args.timeout.unwrap_or(LONGEST_DEFAULT_TIMEOUT));
        let completion = match session.test_original(&mut pool, &texts, test)? {
            Some(completion) => completion,
            None => session.shrink(&mut pool, texts)?,
        };
        session.tally.test_runs = pool.runs();
        anyhow::Ok(completion)
    });
    let saved = session.saver.save();
    let completion = completion?;
    saved?;
    drop(session.progress);
    session.tally.print(completion, args.json)?;
    Ok(completion.exit_status())
}

impl Session<'_> {
    /// Returns how the session ends, if it ends here.
    fn test_original(
        &mut self,
        pool: &mut Pool,
        texts: &[Text],
        test: &Test,
    ) -> Result<Option<Completion>> {
        let start = Instant::now();
        let ticket = pool.submit_keeping_output(Candidate::unchanged(texts.to_vec()));
        let outcome = loop {
            match ticket.outcome() {
                _ if self.interrupted.load(Ordering::Relaxed) => {
                    return Ok(Some(Completion::Interrupted));
                }
                Some(outcome) => break outcome,
                None => pool.wait()?,
            }
            self.progress.show(&self.tally, "testing the original");
        };
        self.tally.attempts += 1;
        if outcome.verdict != Verdict::Interesting {
            self.progress
                .suspend(|| report::not_interesting(outcome, pool.timeout, test, self.files));
            return Ok(Some(Completion::NotInteresting));
        }
        let ten_runs = start.elapsed().mul_f64(10.0 / ticket.runs() as f64);
        pool.timeout = self
            .args
            .timeout
            .unwrap_or(ten_runs.clamp(SHORTEST_DEFAULT_TIMEOUT, LONGEST_DEFAULT_TIMEOUT));
        if !self.args.tidy {
            self.files.back_up(texts)?;
        }
        Ok(None)
    }

    fn shrink(&mut self, pool: &mut Pool, texts: Vec<Text>) -> Result<Completion> {
        let passes =
            if self.args.strategy == Strategy::Exact { passes::EXACT } else { passes::FAST };
        let dialect = if self.args.not_c { Dialect::Plain } else { Dialect::C };
        let mut root = Node::new(Reduction::new(texts, passes, dialect));
        // Only rejections need caching: the texts only get shorter, so an accepted candidate never
        // comes again.
        let mut rejected = Cache::default();
        let mut acceptance = FIRST_ACCEPTANCE;
        loop {
            self.saver.save_if_due()?;
            self.progress.show(&self.tally, root.state.pass_name().unwrap_or_default());
            let Some(question) = &root.question else { return Ok(Completion::OneMinimal) };
            if self.interrupted.load(Ordering::Relaxed) {
                return Ok(Completion::Interrupted);
            }
            if rejected.contains(&question.fingerprint) {
                self.tally.cache_hits += 1;
                root.descend(false);
                continue;
            }
            if self.args.max_attempts.is_some_and(|budget| self.tally.attempts >= budget.get()) {
                return Ok(Completion::BudgetExhausted);
            }
            let Some(verdict) =
                question.ticket.as_ref().and_then(|ticket| Some(ticket.outcome()?.verdict))
            else {
                root.start_tests(pool, &rejected, acceptance);
                pool.wait()?;
                continue;
            };

            let accepted = verdict == Verdict::Interesting;
            self.tally.attempts += 1;
            self.tally.timeouts += u64::from(verdict == Verdict::Stopped);
            acceptance += RECENCY * (f64::from(accepted) - acceptance);
            if let (Verdict::Boring(Some(status)), Some(code)) =
                (verdict, self.args.also_interesting)
                && status.code() == Some(code)
            {
                self.save_extra(&question.candidate)?;
            }
            if !accepted && !self.args.no_cache {
                rejected.insert(question.fingerprint);
            }
            let file = question.candidate.file;
            let before = Text::clone(&root.state.texts()[file]);
            root.descend(accepted);
            if accepted {
                self.record_improvement(file, &before, &root.state.texts()[file])?;
            }
        }
    }

    fn record_improvement(&mut self, file: usize, before: &Text, after: &Text) -> Result<()> {
        self.saver.improve(file, Text::clone(after))?;
        self.tally.record_reduction(file, after.len());
        if self.args.print_diff {
            self.progress
                .suspend(|| report::diff(self.files.path(file), before, after, self.args.json))?;
        }
        Ok(())
    }

    fn save_extra(&mut self, candidate: &Candidate) -> Result<()> {
        let folder = loop {
            self.extras += 1;
            let folder = PathBuf::from(format!("allpaths-extra-{}", self.extras));
            match fs::create_dir(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => {
                    break made
                        .with_context(|| format!("cannot make {}", folder.display()))
                        .map(|()| folder)?;
                }
            }
        };
        self.files.write_candidate(candidate, &folder)?;
        self.progress
            .suspend(|| report::note(format_args!("Also interesting: {}", folder.display())));
        Ok(())
    }
}
