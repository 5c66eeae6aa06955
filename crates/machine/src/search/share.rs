//! Shares the plain search's paths among threads or shards, as pieces of one [`Frontier`].
//!
//! The lead answers for every piece. It passes one over only when the piece is marked as proved,
//! and follows those that a helper has merely taken once nothing else is left. So a helper that is
//! slow, fails or meets a gap loses no path. A helper starts with an empty table, so that its
//! proofs rest on no one else's.
//!
//! A shard follows one piece, and says which frontier it was of. The rest is for `merge` to check.

use super::{
    Control,
    board::{Board, Offer, Piece},
    explore::Explorer,
    frontier::Frontier,
    vacuity::Reach,
};
use crate::{Machine, Report, Verdict, Work};
use std::sync::{Arc, atomic::Ordering::Relaxed};

const PIECES: usize = 1024;
const FEWEST_PATHS: usize = 16;
/// A helper repeats all that the lead did before the split, and needs as much memory for it.
const LATEST_OFFER: Work = Work(3_000_000_000);
/// Enough to even out the sizes of the shards. The longer the search has run, the fewer will do.
const PATHS_PER_SHARD: u64 = 256;
const MOST_PATHS_FOR_SHARDS: u64 = 1 << 15;
const SHARDS_WAIT: Work = Work(100_000_000);
/// A piece may be endless, so the next one joins it after this much work, and those after that ever
/// sooner.
const PATIENCE: Work = Work(50_000_000);
/// Without a floor, the first thread to meet a few long pieces would take all the others at once.
const LEAST_PATIENCE: Work = Work(10_000_000);

#[derive(Clone, Debug, Default)]
pub enum Role {
    #[default]
    Alone,
    Lead(Arc<Board>),
    /// Needs an offer on the board, and a program that was loaded for it alone. Its verdict is
    /// never SAFE.
    Helper(Arc<Board>),
    /// Counts from 0. Its verdict is never SAFE.
    Shard {
        index: usize,
        count: usize,
    },
}

enum Stage {
    BeforeSplit,
    Split(Frontier),
    /// The explorer has started again from the program's entry.
    Whole,
    /// A helper with nothing more to give.
    Gone,
}

pub(super) struct Share {
    role: Role,
    board: Arc<Board>,
    stage: Stage,
    round: u64,
    left_attempts_in: Option<u64>,
    /// The pieces that the explorer has been given, and has not proved.
    held: Vec<usize>,
    patience: Work,
    next_piece_at: Work,
}

impl Share {
    pub fn new(role: &Role) -> Share {
        let board = if let Role::Lead(board) | Role::Helper(board) = role {
            board.clone()
        } else {
            Arc::default()
        };
        Share {
            role: role.clone(),
            board,
            stage: Stage::BeforeSplit,
            round: 0,
            left_attempts_in: None,
            held: Vec::new(),
            patience: PATIENCE,
            next_piece_at: Work::default(),
        }
    }

    /// Whether this is a helper past the split, which does nothing but follow paths.
    pub fn is_helping(&self) -> bool {
        matches!(self.role, Role::Helper(_)) && !matches!(self.stage, Stage::BeforeSplit)
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.stage, Stage::Gone)
    }

    pub fn has_helpers(&self) -> bool {
        matches!((&self.role, &self.stage), (Role::Lead(_), Stage::Split(_)))
            && !self.board.is_closed.load(Relaxed)
    }

    pub fn digest(&self) -> Option<u64> {
        if let Stage::Split(frontier) = &self.stage { Some(frontier.digest) } else { None }
    }

    /// Whether a piece that it answers for is not proved.
    pub fn has_open_pieces(&self) -> bool {
        matches!(self.stage, Stage::Split(_))
            && self.board.pieces().iter().any(|piece| *piece != Piece::Proved)
    }

    pub fn add_helpers_to(&self, report: &mut Report, reach: &mut Reach) {
        for (helper, reached) in self.board.reports().values() {
            report.absorb(helper);
            reach.add(reached);
        }
    }

    /// Starts a round of the schedule. Tells whether the proof attempts are another thread's.
    pub fn begin_round(&mut self, control: &Control) -> bool {
        self.round += 1;
        if let Role::Helper(board) = &self.role {
            let left_in = board.offer.get().and_then(|offer| offer.left_attempts_in);
            return self.is_helping() || left_in.is_some_and(|round| round <= self.round);
        }
        if control.attempts_run_elsewhere.load(Relaxed) {
            self.left_attempts_in.get_or_insert(self.round);
        }
        self.left_attempts_in.is_some()
    }

    /// Splits when it is time, and from then on leaves the explorer without paths only if no piece
    /// is left for it.
    ///
    /// Not to be called once a violation has ended the search, since that path's piece would count
    /// as proved.
    pub fn supply(
        &mut self,
        machine: &mut Machine,
        explorer: &mut Explorer,
        may_start_again: bool,
    ) {
        if matches!(self.role, Role::Helper(_)) && self.board.is_closed.load(Relaxed) {
            self.stage = Stage::Gone;
        }
        if matches!(self.stage, Stage::BeforeSplit)
            && self.is_time(machine, explorer, may_start_again)
        {
            self.split(machine, explorer);
        }
        if matches!(self.stage, Stage::Split(_)) {
            self.settle_held(machine, explorer);
            self.take_piece(machine, explorer);
        }
    }

    fn is_time(&self, machine: &Machine, explorer: &Explorer, may_start_again: bool) -> bool {
        let paths = explorer.open_paths();
        match &self.role {
            Role::Alone => false,
            // Where paths often meet, each thread would go through the same states.
            Role::Lead(board) => {
                board.idle_threads.load(Relaxed) > 0
                    && paths >= FEWEST_PATHS
                    && machine.work() < LATEST_OFFER
                    && !may_start_again
                    && !explorer.is_matching_often()
            }
            Role::Helper(board) => board.offer.get().is_some_and(|offer| offer.round == self.round),
            Role::Shard { count, .. } => {
                let wanted = (PATHS_PER_SHARD * *count as u64).min(MOST_PATHS_FOR_SHARDS);
                paths as u64
                    >= (wanted / (1 + machine.work().0 / SHARDS_WAIT.0)).max(2 * *count as u64)
                    && !may_start_again
            }
        }
    }

    fn split(&mut self, machine: &mut Machine, explorer: &mut Explorer) {
        let count = if let Role::Shard { count, .. } = self.role {
            count
        } else {
            explorer.open_paths().min(PIECES)
        };
        let mut frontier = Frontier::deal(machine, explorer.take_paths(), count.max(1));
        frontier.is_exact &= explorer.gaps.is_empty();
        let digest = frontier.digest;
        self.stage = Stage::Split(frontier);
        match self.role {
            Role::Alone | Role::Lead(_) => {
                *self.board.pieces() = vec![Piece::Free; count];
                let offer =
                    Offer { round: self.round, left_attempts_in: self.left_attempts_in, digest };
                self.board.offer.get_or_init(|| offer);
            }
            Role::Helper(_)
                if self.board.offer.get().is_some_and(|offer| offer.digest == digest) =>
            {
                explorer.forget_states();
                explorer.forget_statistics();
            }
            Role::Helper(_) => self.stage = Stage::Gone,
            Role::Shard { index, .. } => {
                let own = (0..count)
                    .map(|piece| if piece == index { Piece::Free } else { Piece::Proved });
                *self.board.pieces() = own.collect();
                if index > 0 {
                    explorer.forget_statistics();
                }
            }
        }
    }

    /// Lets go of the held pieces once they are proved, here or elsewhere.
    fn settle_held(&mut self, machine: &Machine, explorer: &mut Explorer) {
        if self.held.is_empty() {
            return;
        }
        if explorer.open_paths() == 0 && explorer.gaps.is_empty() {
            if self.is_helping() {
                // Before the marks, since the lead may report as soon as it sees them.
                let report = super::report(
                    machine,
                    Verdict::Safe,
                    explorer.statistics(),
                    explorer.loops(machine),
                );
                let reach = Reach::of(machine, explorer.has_complete_run, true);
                self.board.reports().insert(std::thread::current().id(), (report, reach));
            }
            let mut pieces = self.board.pieces();
            self.held.iter().for_each(|piece| pieces[*piece] = Piece::Proved);
        } else if self.held.iter().all(|piece| self.board.pieces()[*piece] == Piece::Proved) {
            drop(explorer.take_paths());
        } else {
            return;
        }
        self.held.clear();
        self.patience = PATIENCE;
    }

    fn take_piece(&mut self, machine: &Machine, explorer: &mut Explorer) {
        let Stage::Split(frontier) = &self.stage else { return };
        let is_idle = explorer.open_paths() == 0;
        if !is_idle && machine.work() < self.next_piece_at {
            return;
        }
        let mut pieces = self.board.pieces();
        let mut next = pieces.iter().position(|piece| *piece == Piece::Free);
        if next.is_none() && is_idle && !self.is_helping() {
            next = (0..pieces.len())
                .rfind(|piece| pieces[*piece] == Piece::Taken && !self.held.contains(piece));
        }
        next.into_iter().for_each(|piece| pieces[piece] = Piece::Taken);
        drop(pieces);
        self.next_piece_at = machine.work() + if next.is_some() { self.patience } else { PATIENCE };
        self.patience = LEAST_PATIENCE.max(self.patience / 2);
        match next {
            Some(piece) => {
                explorer.add_paths(frontier.paths(piece));
                self.held.push(piece);
            }
            None if is_idle && self.is_helping() => self.stage = Stage::Gone,
            None => {}
        }
    }

    /// For a new explorer, which stands at the program's entry.
    pub fn start_again(&mut self, explorer: &mut Explorer) {
        match &self.stage {
            Stage::Split(frontier) if frontier.is_exact => {
                drop(explorer.take_paths());
                explorer.add_paths(self.held.iter().flat_map(|piece| frontier.paths(*piece)));
            }
            Stage::Split(_) if self.is_helping() => self.stage = Stage::Gone,
            Stage::Split(_) => {
                self.board.is_closed.store(true, Relaxed);
                self.stage = Stage::Whole;
            }
            _ => {}
        }
    }
}

impl Drop for Share {
    /// The lead may never run out of paths, so what a helper leaves must be free again to get its
    /// turn.
    fn drop(&mut self) {
        let mut pieces = self.board.pieces();
        for piece in &self.held {
            if pieces[*piece] == Piece::Taken {
                pieces[*piece] = Piece::Free;
            }
        }
    }
}
