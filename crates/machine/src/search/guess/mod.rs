//! Looks for violations by running the program on guessed inputs. It proves nothing, so it may
//! guess freely.
//!
//! Each comparison with an outcome that no run has had is a target, owned by the run that came
//! closest. Mutating that run and keeping what comes closer finds deep, string and floating-point
//! bugs that no solver will.

mod coverage;
mod mutate;
mod values;

use super::findings::Findings;
use crate::{Input, Machine, Site, Stop, Tape, Work, hangs::ActiveLoop, replay::Run};
use coverage::Coverage;
use mutate::{Guesses, Mutation};
use rustc_hash::FxHashSet;
use std::rc::Rc;
use values::Values;

const LEAST_FUEL: u64 = 2_000;
/// A run with more frames than this is taken to be in a recursion.
const DEEP: usize = 50;
const MOST_FUEL_FOR_RECURSION: u64 = 50_000_000;
/// A run that ends early in a harmless cycle looks as if it had used all of its fuel.
const MOST_FUEL: u64 = 1 << 36;

pub(super) struct Guesser {
    coverage: Coverage,
    values: Values,
    /// The last mutation, if it came closer to its target: it is then tried again, twice as far.
    momentum: Option<(usize, Mutation)>,
    runs: u64,
    runs_at_last_progress: u64,
    /// Doubles whenever the runs that did not finish have used many times as much.
    fuel: u64,
    fuel_exhausted: u64,
    probed: FxHashSet<(Site, u64)>,
    /// The fuel at which a recursion was last followed.
    followed_at: u64,
    /// A run that reads no input is the only one there is.
    pub has_nothing_to_guess: bool,
}

impl Guesser {
    pub fn new() -> Guesser {
        Guesser {
            coverage: Coverage::default(),
            values: Values::new(),
            momentum: None,
            runs: 0,
            runs_at_last_progress: 0,
            fuel: LEAST_FUEL,
            fuel_exhausted: 0,
            probed: FxHashSet::default(),
            followed_at: 0,
            has_nothing_to_guess: false,
        }
    }

    /// Whether it has lately reached anything new.
    pub fn is_making_progress(&self) -> bool {
        !self.has_nothing_to_guess && self.runs < 2 * self.runs_at_last_progress + 2_000
    }

    pub fn work(&mut self, machine: &mut Machine, findings: &mut Findings, until: Work) {
        while machine.work() < until && !findings.is_enough() && !machine.is_interrupted() {
            self.runs += 1;
            let (target, mutation, guesses) = self.plan();
            let mut run = Run::new(machine, guesses, self.fuel, &mut self.coverage);
            self.follow_recursion(machine, &mut run);
            self.look_for_hang(machine, &mut run);
            self.has_nothing_to_guess = run.inputs.is_empty();
            self.learn(&run, target.zip(mutation));
            if let Some(Stop::Violation(_)) = run.stop {
                findings.add(machine, run);
            }
        }
    }

    /// Gives a run that was still going deeper the fuel that it needs to fill the stack at that
    /// rate.
    fn follow_recursion(&mut self, machine: &mut Machine, run: &mut Run) {
        let stack = &run.state.stack;
        if let (None, Some(limit)) = (&run.stop, machine.stack_limit)
            && stack.depth() > DEEP
            && self.followed_at < self.fuel
        {
            self.followed_at = self.fuel;
            let fuel = 2 * self.fuel * u64::from(limit / stack.used().least.max(1));
            let tape: Tape = run.inputs.iter().map(|input| input.given.clone()).collect();
            let longer = Run::new(machine, tape, fuel.min(MOST_FUEL_FOR_RECURSION), &mut ());
            if longer.violation().is_some() {
                *run = longer;
            }
        }
    }

    /// Probes each loop that a run is found in once for each amount of fuel, which keeps that a
    /// small share of the work.
    fn look_for_hang(&mut self, machine: &mut Machine, run: &mut Run) {
        if run.stop.is_none()
            && machine.rules.reports_hangs
            && let Some(looping) = { ActiveLoop::around(&machine.program, &run.state.stack).next() }
            && self.probed.insert((looping.head, self.fuel))
        {
            run.look_for_hang(machine, Work::concrete_steps(self.fuel));
        }
    }

    fn plan(&mut self) -> (Option<usize>, Option<Mutation>, Guesses) {
        let repeated = self.momentum.take();
        let is_fresh = repeated.is_none() && self.values.random.u8(..4) == 0;
        let target = repeated
            .map(|(target, _)| target)
            .or_else(|| self.coverage.pick(&mut self.values.random));
        let Some(target) = target.filter(|_| !is_fresh) else {
            return (None, None, Guesses::new(&[], &mut self.values));
        };
        let (inputs, operands) = self.coverage.closest(target);
        let mut guesses = Guesses::new(&inputs, &mut self.values);
        let mutation = match repeated {
            Some((_, mutation)) => guesses.repeat(&inputs, mutation),
            None => guesses.mutate(&inputs, operands),
        };
        (Some(target), mutation, guesses)
    }

    fn learn(&mut self, run: &Run, tried: Option<(usize, Mutation)>) {
        if run.stop.is_none() {
            self.fuel_exhausted += 1;
            if self.fuel_exhausted > 16 {
                (self.fuel, self.fuel_exhausted) = ((2 * self.fuel).min(MOST_FUEL), 0);
            }
        }
        if self.coverage.has_news() {
            let inputs: Rc<[Input]> = run.inputs.as_slice().into();
            self.momentum = tried.filter(|(target, _)| self.coverage.came_closer(*target));
            if self.coverage.credit(&inputs, &mut self.values) {
                self.runs_at_last_progress = self.runs;
            }
        }
    }
}
