//! Finds the arrays that lie in a struct or in another array, and what follows them.

use super::{DeclRef, Unit, aliasing::Family};
use rucc_ast::{BinaryOp, UnaryOp};
use rucc_sema::{Const, Conversion, Eval, ExprId, ExprKind};
use rucc_types::{TypeId, TypeKind};

/// What follows an object.
pub enum Follower {
    /// Another object, or the end of the block.
    Boundary,
    /// The rest of a union.
    Overlay,
    /// Whatever follows the struct of this type that a pointer leads to.
    ThatOf(TypeId),
}

impl Unit {
    pub fn follower(&self, object: ExprId) -> Follower {
        let ty = self.tast[object].ty;
        match self.tast[object].kind {
            ExprKind::Member { base, field }
                if let TypeKind::Record(record) = self.kind(self.tast[base].ty) =>
            {
                if self.is_union(self.tast[base].ty) {
                    return Follower::Overlay;
                }
                let is_last = field as usize + 1 == self.types.record_info(record).fields.len();
                if is_last { self.follower(base) } else { Follower::Boundary }
            }
            ExprKind::Subscript { base, index }
                if self.decayed(base).is_none() && self.literal(index) == Some(0) =>
            {
                Follower::ThatOf(ty)
            }
            ExprKind::Unary { op: UnaryOp::Deref, .. } => Follower::ThatOf(ty),
            _ => Follower::Boundary,
        }
    }

    /// The array that this pointer stands for.
    pub fn decayed(&self, pointer: ExprId) -> Option<ExprId> {
        match self.tast[pointer].kind {
            ExprKind::Convert { kind: Conversion::ArrayDecay, operand } => Some(operand),
            _ => None,
        }
    }

    pub fn is_row(&self, array: ExprId) -> bool {
        matches!(
            self.tast[array].kind,
            ExprKind::Subscript { .. } | ExprKind::Unary { op: UnaryOp::Deref, .. }
        )
    }

    /// Whether the variable's initialiser can hold a pointer with a window.
    pub fn may_point_into_arrays(&self, DeclRef(variable): DeclRef) -> bool {
        let decl = &self.tast[variable];
        decl.init.is_some()
            && !self.is_library
            && !self.is_x_file
            && self.has_family(decl.ty, |it| it == Family::Pointer)
    }

    /// The offset and the size of the inner array that a constant pointer points into.
    pub fn constant_window(&self, pointer: ExprId) -> Option<[u64; 2]> {
        if self.pointee(self.tast[pointer].ty).is_some_and(|container| self.has_array(container)) {
            return None;
        }
        match self.tast[pointer].kind {
            ExprKind::Convert { kind: Conversion::ArrayDecay, operand } => {
                let is_member = matches!(self.tast[operand].kind, ExprKind::Member { .. });
                let is_inner = self.is_row(operand)
                    || (is_member && matches!(self.follower(operand), Follower::Boundary));
                let size = self.size(self.tast[operand].ty).filter(|size| is_inner && *size > 0)?;
                let start = Eval::new(&self.tast, &self.types, &self.target, &self.names)
                    .objects(true)
                    .initializer(pointer);
                if let Ok(Const::Address(start)) = start {
                    Some([start.offset as u64, size])
                } else {
                    None
                }
            }
            ExprKind::Unary { op: UnaryOp::AddrOf, operand } => match self.tast[operand].kind {
                ExprKind::Subscript { base, index } if !self.starts_matrix(base, index) => {
                    self.constant_window(base)
                }
                _ => None,
            },
            ExprKind::Cast(inner)
            | ExprKind::Convert { operand: inner, .. }
            | ExprKind::Binary { op: BinaryOp::Add | BinaryOp::Sub, lhs: inner, .. } => {
                self.constant_window(inner)
            }
            _ => None,
        }
    }

    /// Whether the subscript is `m[0][0]`, whose address is how programs walk a whole matrix.
    pub fn starts_matrix(&self, base: ExprId, index: ExprId) -> bool {
        let is_first = |row: ExprId| match self.tast[row].kind {
            ExprKind::Subscript { index, .. } => self.literal(index) == Some(0),
            _ => false,
        };
        self.literal(index) == Some(0) && self.decayed(base).is_some_and(is_first)
    }

    pub fn has_array(&self, ty: TypeId) -> bool {
        match self.kind(ty) {
            TypeKind::Record(record) => {
                self.types.record_info(record).fields.iter().any(|field| self.has_array(field.ty))
            }
            kind => matches!(kind, TypeKind::Array { .. }),
        }
    }
}
