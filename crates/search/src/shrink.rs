//! Makes a violating run easier to read: fewer inputs first, then simpler ones. Each candidate is
//! replayed. Removing inputs is Zeller and Hildebrandt's delta debugging, from `allpaths-reduce`.

use crate::{hangs::look_for_hang, run_concretely, tuning};
use allpaths_ir::{FloatUnaryOp, InputSource, Scalar};
use allpaths_machine::{Given, Machine, Run, Tape, Work};
use allpaths_reduce::{Strategy, Workspace};
use allpaths_smt::concrete;

struct Shrinker<'a, 'l> {
    machine: &'a mut Machine<'l>,
    best: Run,
    until: Work,
}

/// Gives a run with a violation of the same kind at the same place.
pub(crate) fn shrink(machine: &mut Machine, run: Run) -> Run {
    let until = machine.work() + tuning::LEAST_SHRINKING_WORK + machine.work() / 2;
    let mut shrinker = Shrinker { machine, best: run, until };
    shrinker.stop_where_trapped();
    let inputs = shrinker.tape();
    shrinker.remove_from(inputs.len(), |kept| kept.iter().map(|at| inputs[*at].clone()).collect());
    let mut at = 0;
    while at < shrinker.best.inputs.len() && shrinker.has_budget() {
        shrinker.simplify(at);
        at += 1;
    }
    shrinker.best
}

impl Shrinker<'_, '_> {
    fn has_budget(&self) -> bool {
        self.machine.work() < self.until && !self.machine.is_interrupted()
    }

    fn tape(&self) -> Vec<Given> {
        self.best.inputs.iter().map(|input| input.given.clone()).collect()
    }

    /// Replays the tape, and keeps the run if it fails in the same way with no more inputs.
    fn accepts(&mut self, tape: Vec<Given>) -> bool {
        let steps = self.best.state.history.steps;
        self.accepts_within(tape, if self.best.trap.is_some() { steps } else { 2 * steps + 1000 })
    }

    /// Cuts a run that hangs about where it enters its trap, since the inputs after that make no
    /// difference.
    fn stop_where_trapped(&mut self) {
        let mut too_few = 0_u64;
        while self.best.trap.is_some()
            && !self.best.inputs.is_empty()
            && !self.machine.is_interrupted()
        {
            let middle = too_few.midpoint(self.best.state.history.steps);
            if middle == too_few {
                return;
            } else if !self.accepts_within(self.tape(), middle) {
                too_few = middle;
            }
        }
    }

    fn accepts_within(&mut self, tape: Vec<Given>, fuel: u64) -> bool {
        let mut run = run_concretely(self.machine, Tape::from_iter(tape), fuel);
        if self.best.trap.is_some() {
            look_for_hang(self.machine, &mut run, Work::default());
        }
        let is_same = run.defect(self.machine) == self.best.defect(self.machine)
            && run.guess(self.machine).is_some() == self.best.guess(self.machine).is_some()
            && run.inputs.len() <= self.best.inputs.len();
        if is_same {
            self.best = run;
        }
        is_same
    }

    /// Reduces the indices below `count`, which `tape_of` turns into a tape.
    fn remove_from(&mut self, count: usize, tape_of: impl Fn(&[usize]) -> Vec<Given>) {
        let all: Vec<usize> = (0..count).collect();
        let oracle = |kept: &[usize]| match self.has_budget() {
            true => Ok(kept.len() == count || self.accepts(tape_of(kept))),
            false => Err("the budget is spent"),
        };
        // However it ends, `best` has the last run that was accepted.
        let _ = Workspace::with_capacity(count).try_reduce(&all, Strategy::Fast, u64::MAX, oracle);
    }

    fn simplify(&mut self, at: usize) {
        let (input, tape) = (self.best.inputs[at].clone(), self.tape());
        let with = |given: Given| [&tape[..at], &[given], &tape[at + 1..]].concat();
        match input.given {
            Given::Elements { length, nonzero } => self.remove_from(nonzero.len(), |kept| {
                with(Given::Elements {
                    length,
                    nonzero: kept.iter().map(|at| nonzero[*at]).collect(),
                })
            }),
            Given::Scalar(bits) if input.info.source != InputSource::Address => {
                simplify_scalar(input.info.scalar, bits, |bits| {
                    self.has_budget() && self.accepts(with(Given::Scalar(bits)))
                });
            }
            _ => {}
        }
    }
}

fn simplify_scalar(scalar: Scalar, bits: u128, mut accepts: impl FnMut(u128) -> bool) {
    if bits == 0 || accepts(0) {
        return;
    }
    if let Scalar::Float(format) = scalar {
        let one = concrete::int_to_float(false, allpaths_ir::Width::W8, format, 1);
        let whole = [FloatUnaryOp::Floor, FloatUnaryOp::Ceil]
            .map(|op| concrete::float_unary(op, format, bits));
        [one, whole[0], whole[1]].into_iter().any(|simpler| simpler == bits || accepts(simpler));
        return;
    }
    let is_negative = scalar.is_signed() && scalar.width().signed(bits) < 0;
    let signed = |magnitude: u128| {
        if is_negative { magnitude.wrapping_neg() & scalar.width().mask() } else { magnitude }
    };
    let (mut too_small, mut enough) = (0, signed(bits));
    while enough - too_small > 1 {
        // Small values first: they are the likeliest answer, and halving from the top would take
        // long to reach them.
        let middle = (too_small + (enough - too_small) / 2)
            .min(too_small.saturating_mul(4).saturating_add(1));
        *(if accepts(signed(middle)) { &mut enough } else { &mut too_small }) = middle;
    }
}
