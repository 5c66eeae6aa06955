//! The violations that concrete runs have confirmed, whichever search suggested them.

use crate::{
    Counterexample, Gap, Machine, Reason, Violation,
    machine::{Defect, LENGTH},
    replay::{Run, Solution, shrink},
};
use allpaths_smt::{Answer, CompareOp, Constraints, Model, Term};

/// A replay may take longer than its path did, where a model runs code only for concrete values.
const SPARE_FUEL: u64 = 2_000_000;
const SHORT: u128 = 64;

pub(super) struct Findings {
    keep_going: bool,
    defects: Vec<Defect>,
    pub counterexamples: Vec<Counterexample>,
    /// What kept an attempt from being a proof, when all else was shown.
    pub doubts: Vec<Gap>,
}

impl Findings {
    pub fn new(keep_going: bool) -> Findings {
        Findings {
            keep_going,
            defects: Vec::new(),
            counterexamples: Vec::new(),
            doubts: Vec::new(),
        }
    }

    pub fn is_enough(&self) -> bool {
        !self.keep_going && !self.counterexamples.is_empty()
    }

    /// Replays the running path, which has ended in a violation. An error if that neither confirms
    /// nor refutes it.
    pub fn confirm(&mut self, machine: &mut Machine, violation: &Violation) -> Result<(), Reason> {
        if self.defects.contains(&Defect::new(machine, &machine.state, violation)) {
            return Ok(());
        }
        if let Some(constraints) = shortened(machine)
            && let Answer::Sat(model) = machine.solver.solve(&mut machine.terms, &constraints)
            && self.replay(machine, model)
        {
            return Ok(());
        }
        let model = match machine.solver.solve(&mut machine.terms, &machine.state.constraints) {
            Answer::Sat(model) => model,
            Answer::Unsat => return Ok(()),
            Answer::GaveUp => return Err(Reason::SolverGaveUp(violation.kind)),
        };
        if self.replay(machine, model) { Ok(()) } else { Err(Reason::NotReplayed(violation.kind)) }
    }

    /// Replays the running path, which no input leads out of its loop, and looks for the hang in
    /// that run.
    pub fn confirm_hang(&mut self, machine: &mut Machine) -> Result<(), Reason> {
        let Answer::Sat(model) =
            machine.solver.solve(&mut machine.terms, &machine.state.constraints)
        else {
            return Err(Reason::MayHang);
        };
        let steps = machine.state.history.steps;
        for fuel in [steps, 2 * steps + 1000, 4 * steps + SPARE_FUEL] {
            let mut run = Run::new(machine, Solution::new(machine, model.clone()), fuel, &mut ());
            run.look_for_hang(machine, machine.work());
            if self.add(machine, run) {
                return Ok(());
            }
        }
        Err(Reason::MayHang)
    }

    /// Under `--keep-going`, lets later paths go past what has been found. Tells whether there was
    /// anything new.
    pub fn accept_all(&mut self, machine: &mut Machine) -> bool {
        self.defects
            .iter()
            .fold(false, |is_new, defect| machine.accepted.add_reported(*defect) | is_new)
    }

    fn replay(&mut self, machine: &mut Machine, model: Model) -> bool {
        let fuel = 4 * machine.state.history.steps + SPARE_FUEL;
        let run = Run::new(machine, Solution::new(machine, model), fuel, &mut ());
        self.add(machine, run)
    }

    /// Whether the run ended in a violation.
    pub fn add(&mut self, machine: &mut Machine, run: Run) -> bool {
        let Some(defect) = run.defect(machine) else { return false };
        if !self.defects.contains(&defect) {
            self.defects.push(defect);
            let run = shrink(machine, run);
            self.counterexamples.extend(run.counterexample(machine));
        }
        true
    }
}

/// The path's constraints, with its long strings and arrays made short, if it has any and they can
/// be.
///
/// That may not replay, since matching drops what a path knows about dead symbols and keeps only
/// their values.
fn shortened(machine: &mut Machine) -> Option<Constraints> {
    let Machine { terms, solver, state, numbering, .. } = machine;
    let inputs = (0..u64::BITS).filter(|input| state.history.lengths >> input & 1 == 1);
    let mut lengths: Vec<_> = inputs
        .map(|input| terms.symbol(numbering.symbol(input, LENGTH.width(), false), LENGTH.width()))
        .collect();
    lengths.retain(|length| solver.example(terms, &state.constraints, *length) > SHORT);
    [SHORT, SHORT * SHORT].into_iter().filter(|_| !lengths.is_empty()).find_map(|longest| {
        let mut constraints = state.constraints.clone();
        let mut shorten = |length: &Term| {
            let is_short = terms.compare_with(CompareOp::ULe, *length, longest);
            solver.assume(terms, &mut constraints, is_short)
        };
        lengths.iter().all(&mut shorten).then_some(constraints)
    })
}
