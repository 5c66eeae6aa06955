//! In a `.x` file, a plain number in `malloc` counts elements and not bytes.

use super::{Unit, text};
use crate::annotations::Edit;
use rucc_diag::Span;
use rucc_sema::{ExprId, ExprKind};
use rucc_types::TypeId;

impl Unit {
    /// The size of what a pointer of this type points to. For `void`, a byte.
    pub fn element_size(&self, pointer: Option<TypeId>) -> u64 {
        pointer.and_then(|ty| self.size(self.pointee(ty)?)).unwrap_or(1).max(1)
    }

    /// The argument of a `malloc` in a `.x` file that counts elements: a plain number, where they
    /// are not bytes.
    pub fn element_count(&self, call: ExprId, receiver: TypeId) -> Option<ExprId> {
        let ("malloc", arguments) = self.call_by_name(call).filter(|_| self.is_x_file)? else {
            return None;
        };
        let &[count] = &self.tast[arguments] else { return None };
        // Only the file itself is rewritten by `strip`.
        self.sources.include_stack(self.tast.expr_span(count).lo).is_empty().then_some(())?;
        let is_number = text(&self.sources, self.tast.expr_span(count))?
            .bytes()
            .all(|byte| byte.is_ascii_digit());
        (is_number && self.element_size(Some(receiver)) > 1).then_some(count)
    }

    /// Where those arguments are, each with the type that receives the block.
    pub(super) fn element_counts(&self) -> impl Iterator<Item = (Span, TypeId)> {
        (0..self.tast.counts().exprs).map(ExprId::from_usize).filter_map(|id| {
            let (ExprKind::Convert { operand, .. } | ExprKind::Cast(operand)) = self.tast[id].kind
            else {
                return None;
            };
            let receiver = self.tast[id].ty;
            Some((self.tast.expr_span(self.element_count(operand, receiver)?), receiver))
        })
    }

    /// The edits to the unit's own file that make a compiler allocate what those calls mean.
    pub fn sizes_in_bytes(&self) -> Vec<Edit> {
        let edit = |(span, receiver): (Span, TypeId)| {
            let file = self.sources.lookup_file(span.lo)?;
            let end = (span.hi - self.sources.file(file).start) as usize;
            Some((end..end, format!(" * sizeof({})", self.name_type(self.pointee(receiver)?))))
        };
        self.element_counts().filter_map(edit).collect()
    }
}
