//! Shows that a loop with an invariant ends, and that recursion through a contract does.
//!
//! Each round or call is a step from some values to others. A *measure* is one of those values with
//! a direction. If no step moves any of a set of measures backwards, and each step moves one of
//! them forwards, the steps cannot go on for ever, since there are finitely many values. The steps
//! are seen one path at a time, so the set only ever shrinks.

use super::{Contract, Operation};
use crate::{
    conduct::START_UP,
    library::Word,
    link::Linker,
    program::Program,
    tree::{Draft, Expr, LocalId, Node, Place, Repr},
};
use allpaths_ir::{BinaryOp, CompareOp, Kind, Location, Value, Width};
use allpaths_machine::{Machine, Reason, Step};
use rustc_hash::{FxHashMap, FxHashSet};

/// Each value has four measures: up and down, as a signed and as an unsigned number. They are the
/// bits of a `u128`.
const MOST_VALUES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cycle {
    Loop(Location),
    Recursion,
}

/// For each cycle, the kinds of step seen so far. Each has the measures that it never moves
/// backwards, and those among them that it surely moves.
#[derive(Default)]
pub struct Termination {
    steps: FxHashMap<Cycle, FxHashSet<(u128, u128)>>,
    pub doubts_a_loop: bool,
}

impl Termination {
    /// Tells whether some set of measures is left.
    pub fn add(&mut self, cycle: Cycle, step: (u128, u128)) -> bool {
        let steps = self.steps.entry(cycle).or_default();
        steps.insert(step);
        let measures = steps.iter().fold(u128::MAX, |all, (kept, _)| all & kept);
        let has_measure = steps.iter().all(|(_, moved)| moved & measures != 0);
        self.doubts_a_loop |= !has_measure && cycle != Cycle::Recursion;
        has_measure
    }
}

impl Cycle {
    /// Takes in a step, as pairs of a value before and after it. Leaves a gap if no set of measures
    /// is left.
    pub(super) fn step(
        self,
        program: &Program,
        machine: &mut Machine,
        values: &[Value],
    ) -> Step<()> {
        let (mut kept, mut moved) = (0, 0);
        for (index, pair) in values.chunks(2).take(MOST_VALUES).enumerate() {
            let is_number = |value: &Value| matches!(value.kind(), Kind::Concrete | Kind::Symbolic);
            if !pair.iter().all(is_number) || pair[0].object() != pair[1].object() {
                continue;
            }
            let (before, after) = (pair[0].with_object(None), pair[1].with_object(None));
            if self == Cycle::Recursion && !is_shallow(machine, before, values.len() / 2)? {
                continue;
            }
            let orders = [CompareOp::SLt, CompareOp::ULt]
                .map(|less| [(less, before, after), (less, after, before)]);
            let stands_still = machine.compare(CompareOp::Eq, before, after)?;
            let may_stand_still = machine.is_possible(stands_still)?;
            for (bit, (less, low, high)) in (4 * index..).zip(orders.into_iter().flatten()) {
                let goes_back = machine.compare(less, high, low)?;
                if !machine.is_possible(goes_back)? {
                    kept |= 1 << bit;
                    moved |= u128::from(!may_stand_still) << bit;
                }
            }
        }
        let has_measure = program.linker.learned.lock().termination.add(self, (kept, moved));
        if !has_measure {
            machine.leave_gap(Reason::Unsupported(self.doubt().into()));
        }
        Ok(())
    }

    fn doubt(self) -> &'static str {
        match self {
            Cycle::Loop(_) => {
                "a loop with an invariant may not end: no variable moves one way in every round"
            }
            Cycle::Recursion => {
                "recursion through a contract may not end, or may overflow the stack: no argument \
                 moves one way within a small range"
            }
        }
    }
}

/// Whether the stack has room for a call for each value that this and the other arguments can have.
fn is_shallow(machine: &mut Machine, argument: Value, arguments: usize) -> Step<bool> {
    let Some(limit) = machine.stack_limit() else { return Ok(true) };
    let calls =
        limit.saturating_sub(START_UP) / machine.stack_used().saturating_sub(START_UP).max(1);
    let half = u64::from(calls) / arguments as u64 / 2;
    let wide = machine.resize(argument, Width::W64, true)?;
    let shifted = machine.binary_with(BinaryOp::Add, wide, half)?;
    let is_inside = machine.compare_with(CompareOp::ULe, shifted, 2 * half)?;
    let is_outside = machine.not(is_inside)?;
    Ok(!machine.is_possible(is_outside)?)
}

impl Draft<'_> {
    /// Remembers the variables at the start of a round. Gives the code for its end.
    pub fn measure_round(
        &mut self,
        code: &mut Vec<Expr>,
        at: Location,
        variables: &[LocalId],
    ) -> Expr {
        let mut values = Vec::new();
        for &variable in variables {
            let repr = self.body.locals[variable.0].repr;
            if matches!(repr, Repr::Int { .. } | Repr::Pointer(_)) {
                let before = self.temporary(repr);
                let [earlier, now] =
                    [before, variable].map(|local| Node::ReadRaw(Place::Local(local)).of(repr));
                code.push(Place::Local(before).assign(now.clone()));
                values.extend([earlier, now]);
            }
        }
        self.operation(Operation::Step(Cycle::Loop(at)), values, Repr::Void)
    }

    /// Remembers the arguments of the function that is verified, if it may call itself.
    pub(super) fn remember_arguments(
        &mut self,
        contract: &Contract,
        parameters: &[LocalId],
    ) -> Expr {
        if !self.linker.may_recur_through(contract) {
            return Expr::NOTHING;
        }
        let stores =
            self.measured_arguments(parameters).into_iter().map(|(word, value)| word.store(value));
        Expr::NOTHING.after(stores.collect())
    }

    /// The step that a call to this function makes, if it can lead back to the one that is
    /// verified.
    pub(super) fn measure_call(&mut self, callee: &Contract, parameters: &[LocalId]) -> Expr {
        if !self.linker.may_recur_through(callee) {
            return Expr::NOTHING;
        }
        // The arguments of another function say nothing.
        let is_direct = callee.body == self.linker.verified;
        let arguments = if is_direct { self.measured_arguments(parameters) } else { Vec::new() };
        let values = arguments
            .into_iter()
            .flat_map(|(word, value)| [word.load(value.repr), value])
            .collect();
        self.operation(Operation::Step(Cycle::Recursion), values, Repr::Void)
    }

    /// Each integer, with the address where its first value is kept.
    fn measured_arguments(&mut self, parameters: &[LocalId]) -> Vec<(Expr, Expr)> {
        let mut arguments = Vec::new();
        for (index, local) in parameters.iter().enumerate() {
            let repr = self.body.locals[local.0].repr;
            if matches!(repr, Repr::Int { .. }) && repr.size() <= self.size().size() {
                arguments.push((self.address_of_word(Word::Argument(index)), self.read(*local)));
            }
        }
        arguments
    }
}

impl Linker {
    /// Whether the function's body can lead to the one that is verified. Xr0 does not ask.
    fn may_recur_through(&self, callee: &Contract) -> bool {
        let Some(verified) = self.current_contract().filter(|_| !self.has_x_file()) else {
            return false;
        };
        self.contracts.leads_to(&callee.name, &verified.name)
    }
}
