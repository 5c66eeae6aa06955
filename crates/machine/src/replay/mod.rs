//! Concrete runs. A violation is reported only after one of them has shown it.

mod oracles;
mod shrink;

pub(crate) use oracles::Solution;
pub use oracles::Tape;
pub(crate) use shrink::shrink;

use crate::{
    Call, Counterexample, Fingerprinter, Input, Machine, NamedInput, Oracle, Pause, State, Step,
    Stop, Violation, Work,
    hangs::{ActiveLoop, find_hang},
    machine::{BranchObserver, Defect},
    matching::watch_for_cycle,
};
use allpaths_ir::InputSource;

/// What a run costs apart from its steps.
const RUN: Work = Work(1_500);
const INPUT: Work = Work(150);
/// Of a deep stack, a counterexample has so many frames at either end.
const KEPT_FRAMES: usize = 500;
const FUEL_BETWEEN_INTERRUPT_CHECKS: u64 = 100_000;

/// A concrete run that is over.
pub(crate) struct Run {
    /// `None` if it was still going when its fuel ran out, or goes round for ever.
    pub stop: Option<Stop>,
    pub state: Box<State>,
    pub inputs: Vec<Input>,
    /// The loop that it was stopped in, if its violation is that no input can lead it out of there.
    pub trap: Option<ActiveLoop>,
}

/// Runs the program from its entry on the oracle's inputs. Gives how it stopped, if it did, and its
/// last state.
pub fn run_concretely(
    machine: &mut Machine,
    oracle: impl Oracle,
    fuel: u64,
) -> (Option<Stop>, Box<State>) {
    let run = Run::new(machine, oracle, fuel, &mut ());
    (run.stop, run.state)
}

impl Run {
    /// Leaves the machine's own path as it was.
    pub fn new(
        machine: &mut Machine,
        oracle: impl Oracle,
        fuel: u64,
        observer: &mut impl BranchObserver,
    ) -> Run {
        Run::driven(machine, oracle, |machine| drive(machine, fuel, observer))
    }

    pub fn driven(
        machine: &mut Machine,
        oracle: impl Oracle,
        drive: impl FnOnce(&mut Machine) -> Step<()>,
    ) -> Run {
        let initial = machine.initial_state();
        let suspended = std::mem::replace(&mut machine.state, initial);
        let (forks, gaps) = (std::mem::take(&mut machine.forks), std::mem::take(&mut machine.gaps));
        let earlier_inputs = machine.inputs_read.replace(Vec::new());
        machine.oracle = Some(Box::new(oracle));
        let mut stop = drive(machine).err().map(|stop| *stop);
        if !machine.state.constraints.is_empty() || !machine.forks.is_empty() {
            stop = Some(*Stop::internal("a concrete run met a symbol"));
        }
        (machine.oracle, machine.forks, machine.gaps) = (None, forks, gaps);
        let inputs =
            std::mem::replace(&mut machine.inputs_read, earlier_inputs).unwrap_or_default();
        machine.own_work += RUN + INPUT * inputs.len() as u64;
        Run { stop, state: std::mem::replace(&mut machine.state, suspended), inputs, trap: None }
    }

    /// For a run that was still going: ends it in a hang, if it stands in a loop that it can never
    /// leave.
    pub fn look_for_hang(&mut self, machine: &mut Machine, budget: Work) {
        if self.stop.is_none()
            && machine.rules.reports_hangs
            && !machine.language.may_be_interrupted(&self.state)
        {
            let hang = find_hang(machine, &self.state, budget);
            (self.trap, self.stop) =
                hang.map(|(looping, hang)| (looping, Stop::Violation(hang))).unzip();
        }
    }

    pub fn violation(&self) -> Option<&Violation> {
        if let Some(Stop::Violation(violation)) = &self.stop { Some(violation) } else { None }
    }

    pub fn defect(&self, machine: &Machine) -> Option<Defect> {
        Some(Defect::new(machine, &self.state, self.violation()?))
    }

    pub fn counterexample(&self, machine: &Machine) -> Option<Counterexample> {
        let violation = self.violation()?;
        // A run that hangs was stopped anywhere in its loop, so the calls that the loop makes say
        // nothing.
        let depth = self.trap.map_or(self.state.stack.depth(), |looping| looping.depth as usize);
        let frames = self.state.stack.frames().skip(self.state.stack.depth() - depth).enumerate();
        let mut stack = Vec::new();
        for (_, (frame, _)) in
            frames.filter(|(at, _)| *at < KEPT_FRAMES || at + KEPT_FRAMES >= depth)
        {
            let (function, position) =
                (machine.program.function(frame.function), machine.position_of(frame.site()));
            stack.push(Call {
                function: function.name.to_string(),
                position,
                is_library: function.is_library,
            });
        }
        // The frames under the user's outermost one only start the program.
        stack.truncate(
            stack.iter().rposition(|call| !call.is_library).map_or(0, |outermost| outermost + 1),
        );
        // Generated code has no lines, and is nothing that the user knows.
        stack.retain(|call| !call.is_library || call.position.line > 0);
        let inputs = self.inputs.iter().map(|Input { info, site, given }| NamedInput {
            name: info.name.to_string(),
            scalar: info.scalar,
            source: match info.source {
                InputSource::EnvironmentFailure => InputSource::Environment,
                InputSource::Choice => InputSource::Requested,
                source => source,
            },
            position: machine.position_of(*site),
            given: given.clone(),
        });
        Some(Counterexample {
            kind: violation.kind,
            message: violation.message.clone(),
            rule: violation.rule,
            detail: violation.detail,
            position: machine.position(self.defect(machine)?.location),
            stack,
            frames_left_out: depth.saturating_sub(2 * KEPT_FRAMES),
            inputs: inputs.collect(),
        })
    }
}

fn drive(machine: &mut Machine, mut fuel: u64, observer: &mut impl BranchObserver) -> Step<()> {
    let mut fingerprinter = Fingerprinter::default();
    let mut heads = 0_u64;
    while fuel > 0 && !machine.is_interrupted() && machine.forks.is_empty() {
        let granted = fuel.min(FUEL_BETWEEN_INTERRUPT_CHECKS);
        let mut left = granted;
        let pause = machine.run_observed(&mut left, observer)?;
        fuel -= granted - left;
        if pause == Pause::LoopHead {
            heads += 1;
            if heads.is_power_of_two() {
                machine.check_for_lost_block()?;
            }
            if watch_for_cycle(machine, &mut fingerprinter)? {
                break;
            }
        }
    }
    machine.check_for_lost_block()
}
