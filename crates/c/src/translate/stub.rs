//! What the text of a call tells a stub about its arguments.

use super::Translator;
use crate::{ids::Passed, syntax::TypeRef};
use rucc_ast::UnaryOp;
use rucc_sema::{ExprId, ExprKind, ExprList};

impl Translator<'_> {
    pub(super) fn passed_to_stub(&self, arguments: ExprList) -> Vec<Passed> {
        let unit = self.unit;
        let describe = |(index, &argument): (usize, &ExprId)| Passed {
            index,
            ty: Some((unit.id, TypeRef(unit.tast[argument].ty))),
            size: self.size_of_member(argument),
        };
        unit.tast[arguments].iter().enumerate().map(describe).collect()
    }

    /// For `&record.number`. The address of a member that is a struct may stand for the whole.
    fn size_of_member(&self, pointer: ExprId) -> Option<u64> {
        let tast = &self.unit.tast;
        match tast[pointer].kind {
            ExprKind::Convert { operand, .. } | ExprKind::Cast(operand) => {
                self.size_of_member(operand)
            }
            ExprKind::Unary { op: UnaryOp::AddrOf, operand }
                if matches!(tast[operand].kind, ExprKind::Member { .. }) =>
            {
                self.repr_of(operand).width().and(self.unit.size(tast[operand].ty))
            }
            _ => None,
        }
    }
}
