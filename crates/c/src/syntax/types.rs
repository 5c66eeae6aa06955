//! C's types: what remains of them at run time, and how they are described to a person.

use super::{Translated, Translator, Unit, unsupported};
use crate::{
    link::Linker,
    tree::{Expr, Repr},
};
use allpaths_ir::{BinaryOp, CompareOp, Field, Format, Shape, Type, Width};
use rucc_types::{ArrayLen, Extent, FunctionType, RecordId, TypeId, TypeKind};

/// A type of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeRef(pub(super) TypeId);

impl Unit {
    /// What a type is, under its typedefs and `_Atomic`.
    pub(super) fn kind(&self, ty: TypeId) -> TypeKind {
        match self.types.kind(self.types.canonical(ty)) {
            TypeKind::Atomic(inner) => self.kind(inner),
            kind => kind,
        }
    }

    /// The same, with the typedef names of its parts.
    fn written_kind(&self, ty: TypeId) -> TypeKind {
        match self.types.kind(ty) {
            TypeKind::Atomic(inner) | TypeKind::Typedef { underlying: inner, .. } => {
                self.written_kind(inner)
            }
            kind => kind,
        }
    }

    pub(super) fn member_type(&self, record: RecordId, field: &rucc_types::Field) -> TypeId {
        field
            .name
            .and_then(|name| self.written.members.get(&(record, name)).copied())
            .unwrap_or(field.ty)
    }

    pub(super) fn size(&self, ty: TypeId) -> Option<u64> {
        rucc_types::layout(&self.types, ty, &self.target).ok().map(|layout| layout.size)
    }

    pub(super) fn alignment(&self, ty: TypeId) -> u64 {
        rucc_types::align(&self.types, ty, &self.target).unwrap_or(1)
    }

    /// A type with no arithmetic here, such as `_Float128`, is an aggregate: it can still be
    /// copied.
    pub(super) fn repr(&self, ty: TypeId) -> Repr {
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

    pub(super) fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    pub(super) fn signature_of(&self, ty: TypeId) -> Option<&FunctionType> {
        if let TypeKind::Function(function) = self.kind(ty) {
            Some(self.types.signature(function))
        } else {
            None
        }
    }

    pub(super) fn spell(&self, ty: TypeId) -> String {
        rucc_types::spell(&self.types, &self.names, ty)
    }

    pub fn describe(&self, linker: &Linker, TypeRef(ty): TypeRef) -> Type {
        let id = |ty| linker.type_id(self.id, TypeRef(ty));
        let name = |symbol| self.names.resolve(symbol).into();
        let shape = match (self.written_kind(ty), self.repr(ty).scalar()) {
            (TypeKind::Pointer(pointee), _) => Shape::Pointer(id(pointee)),
            (TypeKind::Enum(enumeration), Some(scalar)) => {
                let members = self.types.enum_info(enumeration).enumerators.iter();
                Shape::Enum {
                    scalar,
                    members: members.map(|member| (name(member.name), member.value)).collect(),
                }
            }
            (_, Some(scalar)) => Shape::Scalar(scalar),
            (TypeKind::Array { elem, len }, _) => Shape::Array {
                element: id(elem),
                length: if let ArrayLen::Fixed(n) = len { Some(n) } else { None },
            },
            (TypeKind::Vector { elem, len }, _) => {
                Shape::Array { element: id(elem), length: Some(len.into()) }
            }
            (TypeKind::Complex(part), _) => Shape::Array { element: id(part), length: Some(2) },
            (TypeKind::Record(record), _) if self.size(ty).is_some() => {
                let fields = self.types.record_info(record).fields.iter();
                let members = fields
                    .filter(|field| field.name.is_some() || field.bits.is_none())
                    .map(|field| Field {
                        name: field.name.map_or("".into(), name),
                        ty: id(self.member_type(record, field)),
                        offset: field.offset,
                        bits: field.bits.map(|count| field.bit..field.bit + count),
                    });
                Shape::Record(members.collect())
            }
            _ => Shape::Opaque,
        };
        Type { name: self.name_type(ty).into(), size: self.size(ty).unwrap_or(0), shape }
    }
}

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
