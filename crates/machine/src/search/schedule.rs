//! Shares the work among the searches. Each has a weight, and the one that is furthest behind its
//! share goes next.
//!
//! The plain explorer starts alone, since it settles most programs at once. The proof attempts then
//! join one by one, the cheapest first, and leave when they fail.

use super::{
    Control, Options, Technique,
    explore::Explorer,
    findings::Findings,
    guess::Guesser,
    ordered::{OrderedAttempt, Status},
    recipes::Recipe,
    share::Share,
};
use crate::{Gap, Machine, Reason, Work};
use std::sync::atomic::Ordering::Relaxed;

const SLICE: Work = Work(500_000);
/// The explorer has this much to itself.
const HEAD_START: Work = Work(4_000_000);
/// The oldest attempts get a full share. The others get one only for their first try, which settles
/// most of them.
const FAVOURED_ATTEMPTS: usize = 3;
const FIRST_TRY: Work = Work(60_000_000);
const FIRST_EFFORT: u32 = 2_000;
/// The explorer starts with little effort: often a hard branch does not matter, and taking both
/// sides settles all.
const HASTY_EFFORT: u32 = 250;
/// How long guessing goes on alone, once a possible violation is all that is left.
const GUESSING_ALONE: Work = Work(6_000_000_000);
const SEARCH_FOR_TRAPS: Work = Work(60_000_000);

/// A search, and the work that it has had, divided by its weight at the time.
struct Lane<T> {
    search: T,
    used: Work,
}

pub(super) struct Schedule<'o> {
    options: &'o Options,
    explorer: Lane<Explorer>,
    /// Whether the explorer has given up on a query with its first, small effort.
    has_been_hasty: bool,
    guesser: Lane<Option<Guesser>>,
    attempts: Vec<Lane<OrderedAttempt>>,
    recipes: Vec<Recipe>,
    pub share: Share,
    pub findings: Findings,
    /// The attempt that has followed every path, if the explorer has not.
    pub proof: Option<OrderedAttempt>,
}

impl<'o> Schedule<'o> {
    pub fn new(machine: &Machine, options: &'o Options) -> Schedule<'o> {
        let is_coarse = options.uses(Technique::Approximation);
        let mut explorer = Explorer::new(machine, options, is_coarse, HASTY_EFFORT);
        if !options.uses(Technique::PlainSearch) {
            explorer.give_up(Reason::Unsupported(
                "the plain search is switched off, and no other came to a verdict".into(),
            ));
        }
        Schedule {
            options,
            explorer: Lane { search: explorer, used: Work::default() },
            has_been_hasty: false,
            guesser: Lane { search: None, used: HEAD_START / 8 },
            attempts: Vec::new(),
            recipes: Recipe::allowed_by(options).rev().collect(),
            share: Share::new(&options.role),
            findings: Findings::new(options.keep_going),
            proof: None,
        }
    }

    pub fn explorer(&self) -> &Explorer {
        &self.explorer.search
    }

    /// Works until there is a verdict, or nothing more to try, or it is interrupted.
    pub fn run(&mut self, machine: &mut Machine, control: &Control) {
        while self.proof.is_none() && !self.findings.is_enough() && !machine.is_interrupted() {
            if self.findings.accept_all(machine) {
                self.start_again(machine);
            }
            if self.share.begin_round(control) {
                self.attempts.clear();
                self.recipes.clear();
            }
            self.share.supply(machine, &mut self.explorer.search, self.has_been_hasty);
            if self.share.is_gone()
                || self.options.budget.is_some_and(|most| machine.work() > Work::MILLISECOND * most)
            {
                return;
            }
            let explorer = &self.explorer.search;
            let is_exploring = explorer.open_paths() > 0;
            if !is_exploring && (explorer.gaps.is_empty() || self.has_nothing_left_to_try(machine))
            {
                return;
            }
            let guesses = self.options.uses(Technique::Guessing)
                && (is_exploring || self.is_worth_guessing(machine));
            let guesses = guesses && !self.share.is_helping();
            let lanes =
                [is_exploring.then_some(self.explorer.used), guesses.then_some(self.guesser.used)];
            let lanes = lanes
                .into_iter()
                .chain(self.attempts.iter().map(|lane| Some(lane.used)))
                .enumerate();
            let next = lanes.filter_map(|(index, used)| Some((used?, index))).min();
            let now = next.map_or(self.explorer.used, |next| next.0);
            if now >= HEAD_START / 8 || !is_exploring {
                self.start_attempt(machine, now);
            }
            match next.map(|next| next.1) {
                Some(0) => self.explore(machine, control),
                Some(1) => self.guess(machine),
                Some(index) => self.attempt(machine, index - 2),
                None => {}
            }
        }
        if self.proof.as_ref().is_some_and(|proof| proof.rests_on_steering) {
            self.look_for_traps(machine, control);
        }
    }

    /// Inputs may have a say in a loop's exit, and still be unable to bring it about. The exact
    /// searches can find that.
    fn look_for_traps(&mut self, machine: &mut Machine, control: &Control) {
        let until = machine.work() + SEARCH_FOR_TRAPS;
        while self.explorer.search.open_paths() > 0
            && machine.work() < until
            && !self.findings.is_enough()
            && !machine.is_interrupted()
        {
            self.explore(machine, control);
            if self.options.uses(Technique::Guessing) {
                self.guess(machine);
            }
        }
    }

    /// The paths that ended at a finding go on now, and the attempts that failed at one may
    /// succeed.
    fn start_again(&mut self, machine: &mut Machine) {
        let Schedule { explorer, recipes, .. } = Schedule::new(machine, self.options);
        if std::mem::take(&mut machine.accepted.has_cut_a_path_short) {
            self.explorer.search = explorer.search;
            self.share.start_again(&mut self.explorer.search);
        }
        (self.attempts, self.recipes) = (Vec::new(), recipes);
    }

    /// For when the explorer has finished with gaps.
    fn is_worth_guessing(&self, machine: &Machine) -> bool {
        let is_suspicion = |gap: &Gap| {
            matches!(
                gap.reason,
                Reason::NotReplayed(_) | Reason::MayHang | Reason::StackMayOverflow
            )
        };
        let has_suspicion = self.explorer.search.gaps.iter().any(is_suspicion);
        let is_hopeful = |guesser: &Guesser| {
            !guesser.has_nothing_to_guess && has_suspicion && machine.work() < GUESSING_ALONE
        };
        self.guesser
            .search
            .as_ref()
            .is_none_or(|guesser| guesser.is_making_progress() || is_hopeful(guesser))
    }

    fn has_nothing_left_to_try(&self, machine: &Machine) -> bool {
        let guesses = self.options.uses(Technique::Guessing) && self.is_worth_guessing(machine);
        self.attempts.is_empty() && self.recipes.is_empty() && !guesses
    }

    /// Whether the explorer is following the only path there has been. Others can then do better
    /// only by generalising.
    fn is_one_path(&self) -> bool {
        let explorer = &self.explorer.search;
        explorer.open_paths() > 0 && !explorer.has_forked() && explorer.effort == HASTY_EFFORT
    }

    /// Starts the next attempt if there is room, and the others have had a fair chance.
    fn start_attempt(&mut self, machine: &Machine, now: Work) {
        let running = self.attempts.len();
        let wait =
            Work::MILLISECOND * running as u64 * if running < FAVOURED_ATTEMPTS { 2 } else { 6 };
        let is_one_path = self.is_one_path();
        let next =
            self.recipes.iter().rposition(|recipe| !is_one_path || recipe.generalising.is_some());
        if let Some(next) = next.filter(|_| now >= wait && !(is_one_path && running > 0)) {
            self.attempts.push(Lane {
                search: OrderedAttempt::new(machine, self.recipes.remove(next)),
                used: now,
            });
        }
    }

    fn explore(&mut self, machine: &mut Machine, control: &Control) {
        let (start, explorer) = (machine.work(), &mut self.explorer.search);
        let queries_given_up = machine.solver.statistics().gave_up;
        explorer.work(machine, &mut self.findings, start + SLICE);
        let weight = if explorer.is_closing_paths() { 16 } else { 8 };
        // Helpers do nothing but explore, so the attempts get most of the lead's time.
        let gives_way = self.share.has_helpers() && !self.attempts.is_empty();
        self.explorer.used += (machine.work() - start) / if gives_way { 2 } else { weight };
        self.has_been_hasty |= explorer.effort == HASTY_EFFORT
            && machine.solver.statistics().gave_up > queries_given_up;
        let (is_over, has_gaps) = (explorer.open_paths() == 0, !explorer.gaps.is_empty());
        let needs_effort =
            explorer.gaps.iter().any(|gap| matches!(gap.reason, Reason::SolverGaveUp(_)))
                && is_over;
        let is_haste_in_vain = self.has_been_hasty
            && (has_gaps || (!is_over && self.explorer.used > Work::MILLISECOND * 8));
        if (is_haste_in_vain || needs_effort) && explorer.effort < u32::MAX / 16 {
            *explorer =
                Explorer::new(machine, self.options, explorer.is_coarse, 8 * explorer.effort);
            self.share.start_again(explorer);
            self.has_been_hasty = false;
            // Its next query may be long, so the others go first.
            self.explorer.used += Work::MILLISECOND * 2 + self.explorer.used / 2;
        } else if explorer.is_too_coarse() {
            *explorer = Explorer::new(machine, self.options, false, explorer.effort);
            self.share.start_again(explorer);
        }
        let statistics = explorer.statistics();
        control.paths.store(statistics.paths, Relaxed);
        control.states.store(statistics.states, Relaxed);
        control.open_paths.store(explorer.open_paths() as u64, Relaxed);
    }

    fn guess(&mut self, machine: &mut Machine) {
        let (start, guesser) =
            (machine.work(), self.guesser.search.get_or_insert_with(Guesser::new));
        guesser.work(machine, &mut self.findings, start + SLICE);
        let spent = machine.work() - start;
        self.guesser.used += if guesser.has_nothing_to_guess {
            spent * 64
        } else {
            spent / if guesser.is_making_progress() { 4 } else { 1 }
        };
    }

    fn attempt(&mut self, machine: &mut Machine, index: usize) {
        let (start, is_one_path) = (machine.work(), self.is_one_path());
        let lane = &mut self.attempts[index];
        // The longer an attempt has taken, the more one query may.
        let effort =
            (lane.search.spent.0 / 5_000).clamp(FIRST_EFFORT.into(), u32::MAX.into()) as u32;
        let status = lane.search.work(machine, &mut self.findings, start + SLICE, effort);
        let spent = machine.work() - start;
        let weight = if index < FAVOURED_ATTEMPTS || lane.search.spent < FIRST_TRY { 4 } else { 1 };
        lane.used += if is_one_path { spent * 8 } else { spent / weight };
        if status != Status::Running {
            self.proof =
                Some(self.attempts.remove(index).search).filter(|_| status == Status::Proved);
        }
    }
}
