//! The whole reduction as a pure state machine: which pass has its turn on which file, and for how
//! long.
//!
//! Passes take turns, coarse ones first. A turn has a credit of attempts, which accepted edits
//! refill. When it runs out the pass gives way, and goes on from the same position in its next
//! turn. The reduction ends when every pass has been through the final texts without a change, so
//! the result is 1-minimal in bytes. Every edit shortens a text.

#[cfg(test)]
mod tests;

use crate::candidate::{Candidate, Text};
use crate::cursor::{Cursor, Position};
use crate::passes::{Method, Pass};
use crate::syntax::Dialect;

/// The most credit that a turn can hold, in attempts.
const PATIENCE: usize = 32;
/// A turn that takes off one part in this many has probably left declarations unused, so the first
/// pass goes next.
const WINDFALL: usize = 10;
/// Tokens take several times their text's memory, so on a text this large the cheaper passes go
/// first.
const COSTLY_TO_PARSE: usize = 256 << 10;

#[derive(Clone)]
pub(crate) struct Reduction {
    texts: Vec<Text>,
    dialect: Dialect,
    /// Every pass on every file. The first pass on file `n` has index `n`.
    jobs: Vec<Job>,
    /// The job whose regular turn comes next.
    next_job: usize,
    /// `None` once the reduction is over.
    turn: Option<Turn>,
}

#[derive(Clone)]
struct Job {
    pass: &'static Pass,
    file: usize,
    progress: Progress,
    /// Whether any text changed since the pass last began from the start.
    outdated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    /// Sits out one turn.
    Deferred,
    Ready,
    /// Gave way at `position`, after a turn that gained `rate` bytes an attempt.
    Paused {
        position: Position,
        rate: usize,
    },
    /// Has nothing to offer on the current texts.
    Exhausted,
}

#[derive(Clone)]
struct Turn {
    job: usize,
    cursor: Cursor,
    credit: usize,
    attempts: usize,
    initial_len: usize,
}

impl Reduction {
    pub(crate) fn new(texts: Vec<Text>, passes: &'static [Pass], dialect: Dialect) -> Self {
        let mut jobs = Vec::new();
        for pass in passes {
            jobs.extend(texts.iter().enumerate().map(|(file, text)| {
                let is_costly = pass.parses() && text.len() > COSTLY_TO_PARSE;
                Job {
                    pass,
                    file,
                    progress: if is_costly { Progress::Deferred } else { Progress::Ready },
                    outdated: false,
                }
            }));
        }
        let mut reduction = Self { texts, dialect, jobs, next_job: 0, turn: None };
        reduction.start_turn(None);
        reduction
    }

    pub(crate) fn texts(&self) -> &[Text] {
        &self.texts
    }

    pub(crate) fn pass_name(&self) -> Option<&'static str> {
        self.turn.as_ref().map(|turn| self.jobs[turn.job].pass.name)
    }

    /// What to test next, or `None` if the reduction is over.
    pub(crate) fn candidate(&self) -> Option<Candidate> {
        let turn = self.turn.as_ref()?;
        let file = self.jobs[turn.job].file;
        Some(Candidate {
            texts: self.texts.clone(),
            file,
            edit: turn.cursor.edit(&self.texts[file]),
        })
    }

    /// The state that follows from an answer on this state's `candidate`.
    pub(crate) fn after(&self, candidate: &Candidate, accepted: bool) -> Self {
        let mut next = self.clone();
        let mut turn = next.turn.take().expect("a state with a candidate has a turn");
        turn.attempts += 1;
        turn.credit = turn.credit.saturating_sub(1);
        if accepted {
            next.texts[candidate.file] = candidate.edited_text();
            next.jobs.iter_mut().for_each(Job::note_change);
            turn.credit = PATIENCE
                .min(turn.credit + PATIENCE * candidate.edit.gain() / self.price_of_full_credit());
        }

        let (text, job) = (&next.texts[candidate.file], &mut next.jobs[turn.job]);
        let (gain, position) = (turn.initial_len - text.len(), turn.cursor.position());
        job.progress = match turn.cursor.advance(accepted, text) {
            // A turn that ended with neither a new text nor a new position would repeat itself for
            // ever.
            Some(cursor) if turn.credit > 0 || (!accepted && cursor.position() == position) => {
                next.turn = Some(Turn { cursor, ..turn });
                return next;
            }
            Some(cursor) => {
                Progress::Paused { position: cursor.position(), rate: gain / turn.attempts }
            }
            None => job.progress_at_end(),
        };
        next.start_turn((gain > turn.initial_len / WINDFALL).then_some(candidate.file));
        next
    }

    /// In bytes. A pass keeps its turn for as long as it gains as fast as the best one that is
    /// waiting did.
    fn price_of_full_credit(&self) -> usize {
        let rate =
            |job: &Job| if let Progress::Paused { rate, .. } = job.progress { rate } else { 0 };
        (PATIENCE * self.jobs.iter().map(rate).max().unwrap_or(0)).max(PATIENCE / 4)
    }

    /// Gives the turn to `preferred` if it has an edit to offer, or else to the next job that has.
    fn start_turn(&mut self, preferred: Option<usize>) {
        self.turn = preferred.and_then(|job| self.open(job));
        while self.turn.is_none() && self.jobs.iter().any(|job| job.progress != Progress::Exhausted)
        {
            self.turn = self.open(self.next_job);
            self.next_job = (self.next_job + 1) % self.jobs.len();
        }
    }

    fn open(&mut self, index: usize) -> Option<Turn> {
        let job = &mut self.jobs[index];
        let text = &self.texts[job.file];
        let position = match std::mem::replace(&mut job.progress, Progress::Ready) {
            Progress::Deferred if text.len() > COSTLY_TO_PARSE => return None,
            Progress::Deferred | Progress::Ready => {
                job.outdated = false;
                job.pass.applies_to(text).then(Position::default)
            }
            Progress::Paused { position, .. } => Some(position),
            Progress::Exhausted => None,
        };
        let Some(cursor) =
            position.and_then(|position| Cursor::open(job.pass, self.dialect, text, position))
        else {
            job.progress = job.progress_at_end();
            return None;
        };
        Some(Turn { job: index, cursor, credit: PATIENCE, attempts: 0, initial_len: text.len() })
    }
}

impl Job {
    fn note_change(&mut self) {
        self.outdated = true;
        if self.progress == Progress::Exhausted {
            self.progress = Progress::Ready;
        }
    }

    fn progress_at_end(&mut self) -> Progress {
        // The exact strategy starts over by itself after each change.
        self.outdated &= !matches!(self.pass.method, Method::Exact);
        if self.outdated { Progress::Ready } else { Progress::Exhausted }
    }
}
