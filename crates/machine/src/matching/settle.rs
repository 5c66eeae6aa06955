//! Makes symbolic values concrete where that lets states come back.
//!
//! A value that the constraints leave one choice is that number, whatever term it came from. And a
//! term that is built on round after round, like `(level + input) % 5`, never repeats, though its
//! few values do: split on those.

use super::{Fingerprinter, walk::Place};
use crate::Machine;
use allpaths_ir::{CompareOp, Kind, Value, Width};
use allpaths_smt::Split;

/// A term this deep has probably been through the loop a few times.
const GROWN_DEPTH: u32 = 12;
const FEW_VALUES: u128 = 300;

impl Fingerprinter {
    /// Describes the running path once its values are settled. Leaves a fork for the values that it
    /// did not take.
    pub(super) fn describe_settled(&mut self, machine: &mut Machine) {
        self.describe(machine);
        let mut has_changed = false;
        for &(place, value) in &self.symbolic {
            if place != Place::Buried
                && let Some(number) = settled(machine, value)
            {
                has_changed |= machine
                    .state
                    .replace(place, Value::int(value.width(), number).pointing_like(value));
            }
        }
        if has_changed {
            self.describe(machine);
        }
    }
}

fn settled(machine: &mut Machine, value: Value) -> Option<u64> {
    let term =
        value.term().filter(|_| value.kind() == Kind::Symbolic && value.width() <= Width::W64)?;
    let bounds = machine.solver.bounds(&mut machine.terms, &machine.state.constraints, term);
    let spread =
        (bounds.unsigned.1 - bounds.unsigned.0).min(bounds.signed.1.abs_diff(bounds.signed.0));
    if spread == 0 {
        return Some(if bounds.unsigned.0 == bounds.unsigned.1 {
            bounds.unsigned.0
        } else {
            bounds.signed.0 as u128
        } as u64);
    }
    if spread >= FEW_VALUES || machine.terms.depth(term) < GROWN_DEPTH {
        return None;
    }
    let example = machine.solver.example(&mut machine.terms, &machine.state.constraints, term);
    let constant = machine.terms.constant(value.width(), example);
    let is_example = machine.terms.compare(CompareOp::Eq, term, constant);
    match machine.split(is_example) {
        Split::Always => {}
        Split::Never => return None,
        Split::Both { otherwise } => {
            let fork = machine.fork();
            fork.constraints = otherwise;
            // Back to the head, to take the next value.
            fork.stack.top_mut().pc.0 -= 1;
        }
    }
    Some(example as u64)
}
