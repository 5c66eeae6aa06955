//! The conditions in the library's C that are decided before the program runs.
//!
//! The side that cannot run is not translated. Naming a function there would have its file parsed,
//! which costs more than verifying a small program does.

use super::Translator;
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_sema::{ExprId, ExprKind};

impl Translator<'_> {
    /// A condition that is decided has no effects. The library has no `goto` into either side.
    pub(super) fn decided(&self, condition: ExprId) -> Option<bool> {
        if !self.unit.is_library {
            return None;
        }
        match self.unit.tast[condition].kind {
            ExprKind::Call { .. } => self.draft.linker.answer(self.unit.called_name(condition)?),
            ExprKind::Convert { operand, .. } => self.decided(operand),
            ExprKind::Unary { op: UnaryOp::Not, operand } => Some(!self.decided(operand)?),
            ExprKind::Binary { op: op @ (BinaryOp::LogAnd | BinaryOp::LogOr), lhs, rhs } => {
                let left = self.decided(lhs)?;
                if left == (op == BinaryOp::LogOr) { Some(left) } else { self.decided(rhs) }
            }
            _ => None,
        }
    }
}
