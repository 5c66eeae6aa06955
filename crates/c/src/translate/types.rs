//! The sizes of types that are known only at run time.

use super::Translator;
use crate::{
    syntax::{Translated, unsupported},
    tree::Expr,
};
use allpaths_ir::{BinaryOp, CompareOp};
use rucc_types::{ArrayLen, Extent, RecordId, TypeId, TypeKind};

impl Translator<'_> {
    /// `sizeof`, which for a variable-length array is computed.
    pub(super) fn size_of(&mut self, ty: TypeId) -> Translated {
        let size = self.draft.size();
        if let Some(bytes) = self.unit.size(ty) {
            return Ok(size.constant(bytes.into()));
        }
        let (element, length) = match self.unit.kind(ty) {
            TypeKind::Void | TypeKind::Function(_) => return Ok(size.constant(1)),
            TypeKind::Array { elem, len: ArrayLen::Fixed(length) } => {
                (elem, size.constant(length.into()))
            }
            TypeKind::Array { elem, len: ArrayLen::Variable(array) } => {
                (elem, self.value(self.unit.tast.vla_size(array)).convert(size))
            }
            TypeKind::Record(record)
                if let Some(layout) = &self.unit.types.record_info(record).variable =>
            {
                return self.extent(record, &layout.size);
            }
            _ => return unsupported(format!("the size of `{}`", self.unit.spell(ty))),
        };
        Ok(length.binary(BinaryOp::Mul, self.size_of(element)?))
    }

    /// A size or an offset in a record that has a variable-length member.
    pub(super) fn extent(&mut self, record: RecordId, extent: &Extent) -> Translated {
        let zero = self.draft.size().constant(0);
        let mut fold = |parts: &[Extent], join: fn(Expr, Expr) -> Expr| {
            parts
                .iter()
                .try_fold(zero.clone(), |so_far, part| Ok(join(so_far, self.extent(record, part)?)))
        };
        match extent {
            Extent::Sum(parts) => fold(parts, |a, b| a.binary(BinaryOp::Add, b)),
            Extent::Max(parts) => {
                fold(parts, |a, b| a.clone().compare(CompareOp::ULt, b.clone()).choose(b, a))
            }
            Extent::Bytes(bytes) => Ok(self.draft.size().constant((*bytes).into())),
            Extent::Member(index) => {
                self.size_of(self.unit.types.record_info(record).fields[*index as usize].ty)
            }
            Extent::RoundUp(inner, to) => Ok(self
                .extent(record, inner)?
                .offset_by(to - 1)
                .binary_with(BinaryOp::And, !u128::from(to - 1))),
        }
    }
}
