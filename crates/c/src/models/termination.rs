//! Shows that a loop with an invariant ends, and that recursion through a contract does.
//!
//! Each round or call is a step from some values to others. A *measure* is one of those values with
//! a direction. If no step moves any of a set of measures backwards, and each step moves one of
//! them forwards, the steps cannot go on for ever, since there are finitely many values. The steps
//! are seen one path at a time, so the set only ever shrinks.

use crate::{ids::Cycle, library::START_UP, link::Linker};
use allpaths_ir::{BinaryOp, CompareOp, Kind, Value, Width};
use allpaths_machine::{Machine, Reason, Step};

/// Each value has four measures: up and down, as a signed and as an unsigned number. They are the
/// bits of a `u128`.
const MOST_VALUES: usize = 32;

impl Cycle {
    /// Takes in a step, as pairs of a value before and after it. Leaves a gap if no set of measures
    /// is left.
    pub(super) fn step(self, linker: &Linker, machine: &mut Machine, values: &[Value]) -> Step<()> {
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
        let has_measure = linker.learned.lock().termination.add(self, (kept, moved));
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
