//! Finds the assertions that `NDEBUG` has removed.

use super::Linker;
use crate::syntax::Unit;
use allpaths_ir::Location;
use rucc_sema::{Const, ExprId, ExprKind};

impl Unit {
    /// What is left of one is `((void)0)`, in the place where the source says `assert`.
    pub fn removed_assertions(&self, linker: &Linker) -> Vec<Location> {
        if self.names.find("assert").is_none() {
            return Vec::new();
        }
        let is_removed = |id: &ExprId| {
            let (ExprKind::Cast(operand) | ExprKind::Convert { operand, .. }) = self.tast[*id].kind
            else {
                return false;
            };
            let ExprKind::Const(value) = self.tast[operand].kind else { return false };
            rucc_types::is_void(&self.types, self.tast[*id].ty)
                && matches!(self.tast[value], Const::Int(0))
                && self.is_at_word(*id, "assert")
        };
        let removed = (0..self.tast.counts().exprs).map(ExprId::from_usize).filter(is_removed);
        let mut places: Vec<_> =
            removed.map(|id| self.location(linker, self.tast.expr_span(id))).collect();
        places.dedup();
        places
    }

    fn is_at_word(&self, expr: ExprId, word: &str) -> bool {
        let at = self.sources.real(self.tast.expr_span(expr).lo);
        let source = self.sources.lookup_file(at).map(|file| self.sources.file(file));
        let rest = source.and_then(|source| source.bytes().get((at - source.start) as usize..));
        rest.is_some_and(|rest| rest.starts_with(word.as_bytes()))
    }
}
