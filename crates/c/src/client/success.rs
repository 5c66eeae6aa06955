//! How a function that sets something up says that it has succeeded.

use super::footprint::Footprints;
use crate::{ids::Definition, link::Linker, syntax::Unit, tree::Repr};
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_sema::{ExprId, ExprKind, Stmt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Success {
    Always,
    NotZero,
    NotNegative,
    Equals(i128),
    /// Zero is a success. A positive result may be an error's code, or a count.
    ZeroOrMore,
}

impl Success {
    /// The function has succeeded where it returns after its last assignment. What follows a label
    /// does not count, since that mostly cleans up.
    pub(super) fn of(linker: &Linker, footprints: &Footprints, function: Definition) -> Success {
        let (unit, result) = (linker.unit(function.unit), linker.signature_of(function).result);
        match result {
            Repr::Pointer(_) | Repr::TRUTH => return Success::NotZero,
            Repr::Int { .. } => {}
            _ => return Success::Always,
        }
        let statements = unit.statements_of(function.decl).into_iter().map(|it| unit.tast[it]);
        let statements = statements.take_while(|it| !matches!(it, Stmt::Label { .. }));
        let returned: Vec<_> = statements
            .filter_map(|it| if let Stmt::Return(value) = it { value } else { None })
            .collect();
        let Some(&last) = returned.last() else { return Success::Equals(0) };
        let is_assignment =
            |id: &ExprId| *id < last && matches!(unit.tast[*id].kind, ExprKind::Assign { .. });
        let assignment = footprints.of(function).expressions().rfind(is_assignment);
        let value = returned.iter().find(|it| assignment.is_some_and(|at| **it > at));
        let value = *value.unwrap_or(&last);
        match constant(unit, value) {
            Some(..0) => Success::NotNegative,
            Some(number) => Success::Equals(number),
            // A function that returns 0 early, and something else at its end, fails with 0.
            None if returned.iter().any(|it| constant(unit, *it) == Some(0)) => Success::NotZero,
            None => Success::of_computed(unit, value),
        }
    }

    fn of_computed(unit: &Unit, value: ExprId) -> Success {
        let is_pointer = |id| unit.pointee(unit.tast[unit.uncast(id)].ty).is_some();
        match unit.tast[unit.uncast(value)].kind {
            ExprKind::Binary { op: BinaryOp::Ne, lhs, .. } if is_pointer(lhs) => Success::NotZero,
            ExprKind::Binary { op: BinaryOp::Eq, lhs, .. } if !is_pointer(lhs) => Success::NotZero,
            ExprKind::Binary { op: BinaryOp::LogAnd | BinaryOp::Ge | BinaryOp::Gt, .. } => {
                Success::NotZero
            }
            ExprKind::Cond { cond, then, otherwise } => {
                let is_about_failure = matches!(
                    unit.tast[unit.uncast(cond)].kind,
                    ExprKind::Unary { op: UnaryOp::Not, .. }
                ) || matches!(
                    unit.tast[unit.uncast(cond)].kind,
                    ExprKind::Binary { op: BinaryOp::Eq, lhs, .. } if is_pointer(lhs)
                );
                match [then, otherwise].map(|it| constant(unit, it)) {
                    [Some(..0), _] | [_, Some(..0)] => Success::NotNegative,
                    [_, Some(number)] if is_about_failure => Success::Equals(number),
                    [Some(number), _] if !is_about_failure => Success::Equals(number),
                    _ => Success::Equals(0),
                }
            }
            // A size or a count, which it hands back.
            ExprKind::Member { .. }
            | ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, .. } => {
                Success::NotNegative
            }
            _ => Success::ZeroOrMore,
        }
    }
}

fn constant(unit: &Unit, id: ExprId) -> Option<i128> {
    match unit.tast[unit.uncast(id)].kind {
        ExprKind::Unary { op: UnaryOp::Minus, operand } => unit.literal(operand).map(|it| -it),
        _ => unit.literal(id),
    }
}
