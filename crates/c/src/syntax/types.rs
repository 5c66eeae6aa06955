//! C's types: what remains of them at run time, and how they are spelled.

use super::Unit;
use crate::tree::Repr;
use allpaths_ir::{Format, Width};
use rucc_types::{FunctionType, RecordId, TypeId, TypeKind};

impl Unit {
    /// What a type is, under its typedefs and `_Atomic`.
    pub fn kind(&self, ty: TypeId) -> TypeKind {
        match self.types.kind(self.types.canonical(ty)) {
            TypeKind::Atomic(inner) => self.kind(inner),
            kind => kind,
        }
    }

    /// The same, with the typedef names of its parts.
    pub fn written_kind(&self, ty: TypeId) -> TypeKind {
        match self.types.kind(ty) {
            TypeKind::Atomic(inner) | TypeKind::Typedef { underlying: inner, .. } => {
                self.written_kind(inner)
            }
            kind => kind,
        }
    }

    pub fn member_type(&self, record: RecordId, field: &rucc_types::Field) -> TypeId {
        field
            .name
            .and_then(|name| self.written.members.get(&(record, name)).copied())
            .unwrap_or(field.ty)
    }

    pub fn size(&self, ty: TypeId) -> Option<u64> {
        rucc_types::layout(&self.types, ty, &self.target).ok().map(|layout| layout.size)
    }

    pub fn alignment(&self, ty: TypeId) -> u64 {
        rucc_types::align(&self.types, ty, &self.target).unwrap_or(1)
    }

    /// A type with no arithmetic here, such as `_Float128`, is an aggregate: it can still be
    /// copied.
    pub fn repr(&self, ty: TypeId) -> Repr {
        use rucc_base::float::Format as Encoding;
        let aggregate = || Repr::Aggregate(self.size(ty).unwrap_or(0));
        match self.kind(ty) {
            TypeKind::Void => Repr::Void,
            TypeKind::Bool => Repr::TRUTH,
            TypeKind::Pointer(_) => Repr::Pointer(Width::new(self.target.pointer_width)),
            TypeKind::Int(_) | TypeKind::BitInt { .. } | TypeKind::Enum(_) => {
                match rucc_types::integer_info(&self.types, ty, &self.target) {
                    Some(info) if info.width <= 128 => {
                        Repr::Int { width: Width::new(info.width), signed: info.signed }
                    }
                    _ => aggregate(),
                }
            }
            TypeKind::Float(kind) => match rucc_types::float_format(kind, &self.target) {
                Encoding::Single => Repr::Float(Format::Single),
                Encoding::Double => Repr::Float(Format::Double),
                Encoding::X87Extended => Repr::Float(Format::Extended),
                _ => aggregate(),
            },
            _ => aggregate(),
        }
    }

    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    pub fn signature_of(&self, ty: TypeId) -> Option<&FunctionType> {
        if let TypeKind::Function(function) = self.kind(ty) {
            Some(self.types.signature(function))
        } else {
            None
        }
    }

    pub fn spell(&self, ty: TypeId) -> String {
        rucc_types::spell(&self.types, &self.names, ty)
    }
}
