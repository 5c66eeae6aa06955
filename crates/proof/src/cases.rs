//! Splits a state by the program's own conditions, so that each outcome gets a general state of its
//! own. This is trace partitioning, after Mauborgne and Rival (2005).
//!
//! A general state is one conjunction. Together they can say "either `n > 100` and this holds, or
//! else that does". What matters for a proof is only that the cases leave no execution out.

use crate::{
    BEFORE_CALL, Recursion,
    limits::{MOST_CASE_CONDITIONS, TABULATED_ARGUMENTS, TABULATED_VALUES},
};
use allpaths_ir::{CompareOp, Function, Instr, Kind, Operand, Reg, Value};
use allpaths_machine::{Machine, State};
use allpaths_smt::{Split, Term};

/// A state, with a bit for each condition that holds in it.
pub type Case = (Box<State>, u32);

/// The cases of the running path, which is at a loop head or at either end of a summarised call.
pub fn cases(machine: &mut Machine, recursion: &Recursion) -> Vec<Case> {
    let (frame, function) = (*machine.state.stack.top(), machine.function().clone());
    let Some(callee) = recursion.wrapped_by(frame.function) else {
        return by_conditions(machine, &function, function.live_before(frame.pc));
    };
    let arguments: Vec<Reg> = (0..function.parameters).map(Reg::at).collect();
    let callee = machine.program.function(callee).clone();
    let mut cases = by_conditions(machine, &callee, &arguments);
    if frame.pc == BEFORE_CALL {
        for argument in arguments.into_iter().take(TABULATED_ARGUMENTS) {
            cases = by_value(machine, cases, argument);
        }
    }
    cases
}

/// `tests` is the function whose comparisons speak of the `known`
/// registers.
fn by_conditions(machine: &mut Machine, tests: &Function, known: &[Reg]) -> Vec<Case> {
    let mut cases = vec![(machine.state.clone(), 0)];
    for (bit, (op, operands)) in conditions(machine, tests, known).into_iter().enumerate() {
        let [low, high] = operands.map(|operand| machine.operand(tests, operand).with_object(None));
        let [low, high] = [low, high].map(|value| machine.number_term(value));
        let condition = machine.terms.compare(op, low, high);
        for (state, outcomes) in std::mem::take(&mut cases) {
            let [fails, holds] = sides(machine, state, condition);
            cases.extend(fails.map(|state| (state, outcomes)));
            cases.extend(holds.map(|state| (state, outcomes | 1 << bit)));
        }
    }
    cases
}

/// Each as `<`, which facts can express. An equation makes two of them.
fn conditions(
    machine: &Machine,
    tests: &Function,
    known: &[Reg],
) -> Vec<(CompareOp, [Operand; 2])> {
    let mut conditions = Vec::new();
    for instr in &tests.code {
        let (Instr::Branch { op, width, lhs, rhs, .. }
        | Instr::Compare { op, width, lhs, rhs, .. }) = *instr
        else {
            continue;
        };
        let is_number = |value: Value| {
            matches!(value.kind(), Kind::Concrete | Kind::Symbolic)
                && value.object().is_none()
                && value.width() == width
        };
        let is_known = |operand: Operand| {
            operand.reg().is_none_or(|reg| known.contains(&reg))
                && is_number(machine.operand(tests, operand))
        };
        if !is_known(lhs) || !is_known(rhs) || width.bits() < 8 {
            continue;
        }
        let (less, greater) = ([lhs, rhs], [rhs, lhs]);
        let orders = match op {
            CompareOp::Eq | CompareOp::Ne => {
                vec![(CompareOp::SLt, less), (CompareOp::SLt, greater)]
            }
            CompareOp::SLt | CompareOp::ULt => vec![(op, less)],
            CompareOp::SLe => vec![(CompareOp::SLt, greater)],
            CompareOp::ULe => vec![(CompareOp::ULt, greater)],
        };
        for order in orders {
            conditions.extend((!conditions.contains(&order)).then_some(order));
        }
    }
    conditions.truncate(MOST_CASE_CONDITIONS);
    conditions
}

/// The state where the condition fails, and where it holds.
fn sides(machine: &mut Machine, mut state: Box<State>, condition: Term) -> [Option<Box<State>>; 2] {
    match machine.solver.split(&mut machine.terms, &mut state.constraints, condition) {
        Split::Always => [None, Some(state)],
        Split::Never => [Some(state), None],
        Split::Both { otherwise } => {
            let mut other = state.clone();
            other.constraints = otherwise;
            [Some(other), Some(state)]
        }
    }
}

/// Replaces each case by one for each value of the register, if it has few.
fn by_value(machine: &mut Machine, cases: Vec<Case>, reg: Reg) -> Vec<Case> {
    let mut finer = Vec::new();
    for (state, outcomes) in cases {
        let value = state.stack.get(reg);
        let term =
            value.term().filter(|_| value.kind() == Kind::Symbolic && value.object().is_none());
        let range = term.map(|term| {
            (term, machine.solver.bounds(&mut machine.terms, &state.constraints, term).signed)
        });
        let Some((term, (low, high))) =
            range.filter(|(_, (low, high))| high.saturating_sub(*low) < TABULATED_VALUES)
        else {
            finer.push((state, outcomes));
            continue;
        };
        for bits in (low..=high).map(|number| number as u128 & value.width().mask()) {
            let is_this = machine.terms.compare_with(CompareOp::Eq, term, bits);
            let [_, this] = sides(machine, state.clone(), is_this);
            if let Some(mut this) = this {
                this.stack.set(reg, machine.constant(value.width(), bits));
                finer.push((this, outcomes));
            }
        }
    }
    finer
}
