//! The types through which an object may be accessed (C17 6.5p7).

use super::{TypeRef, Unit};
use allpaths_machine::Region;
use rucc_types::{IntKind, RecordKind, TypeId, TypeKind};
use std::sync::Arc;

/// The types that may alias each other, named alike in every unit. An array is in the family of its
/// elements.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Characters, and whatever else may alias anything.
    Any,
    Bool,
    /// With its rank, so that signed and unsigned are one.
    Integer(u8),
    /// With its size.
    Float(u64),
    Pointer,
    /// With its size and its tag, or else the name of its first member.
    Record(u64, Arc<str>),
}

/// A part of a variable, by its type. Other blocks have no type, and so no such part.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Area {
    /// What may not be accessed as a type of this family, which has members of those.
    Forbidding { family: Family, members: Vec<Family> },
    /// What lies in a struct of this family.
    Holding(Family),
    /// All of a variable that is a struct of this family, or an array of them.
    MadeOf(Family),
}

impl Unit {
    pub fn family(&self, ty: TypeId) -> Family {
        match self.kind(ty) {
            TypeKind::Bool => Family::Bool,
            TypeKind::Int(IntKind::Char | IntKind::SChar | IntKind::UChar) => Family::Any,
            TypeKind::Int(kind) => Family::Integer(kind.rank()),
            TypeKind::Enum(id) => {
                self.types.enum_info(id).underlying.map_or(Family::Any, |ty| self.family(ty))
            }
            TypeKind::Float(_) => Family::Float(self.size(ty).unwrap_or(0)),
            TypeKind::Pointer(_) => Family::Pointer,
            TypeKind::Array { elem, .. }
            | TypeKind::Vector { elem, .. }
            | TypeKind::Complex(elem) => self.family(elem),
            TypeKind::Record(record) => {
                let info = self.types.record_info(record);
                let name = info.tag.or(info.fields.iter().find_map(|field| field.name));
                Family::Record(
                    self.size(ty).unwrap_or(0),
                    name.map_or("", |name| self.names.resolve(name)).into(),
                )
            }
            _ => Family::Any,
        }
    }

    /// The families of the type and of all its members.
    pub fn families_within(&self, ty: TypeId, visit: &mut impl FnMut(Family)) {
        visit(self.family(ty));
        if let TypeKind::Record(record) = self.kind(self.innermost_element(ty)) {
            self.types
                .record_info(record)
                .fields
                .iter()
                .for_each(|field| self.families_within(field.ty, visit));
        }
    }

    /// Whether the type or one of its members is of a family that passes the test.
    pub(super) fn has_family(&self, ty: TypeId, test: impl Fn(Family) -> bool) -> bool {
        let mut has = false;
        self.families_within(ty, &mut |family| has |= test(family));
        has
    }

    pub fn innermost_element(&self, ty: TypeId) -> TypeId {
        if let TypeKind::Array { elem, .. } = self.kind(ty) {
            self.innermost_element(elem)
        } else {
            ty
        }
    }

    pub fn is_union(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), TypeKind::Record(record)
            if self.types.record_info(record).kind == RecordKind::Union)
    }

    /// Whether an access through the type, or through one of its members, is allowed whatever the
    /// object is.
    pub fn may_alias_anything(&self, ty: TypeId) -> bool {
        let is_exempt = match (self.kind(ty), self.family(ty)) {
            // The interface of sockets is built on such casts.
            (TypeKind::Record(record), Family::Record(_, name)) => {
                self.types.record_info(record).may_alias || name.starts_with("sockaddr")
            }
            (kind, family) => family == Family::Any || matches!(kind, TypeKind::Vector { .. }),
        };
        is_exempt || self.is_union(ty) || self.types.may_alias(ty)
    }

    /// Where the area lies in a variable of the type.
    pub fn region(&self, TypeRef(ty): TypeRef, area: &Area) -> Region {
        // A struct may access the scalars that are of its members' types, unless they belong to
        // another struct.
        let is_loose_scalar = |members: &[Family]| {
            !matches!(self.family(ty), Family::Record(..)) && members.contains(&self.family(ty))
        };
        match area {
            Area::Forbidding { members, .. } if is_loose_scalar(members) => Region::Nowhere,
            Area::MadeOf(family) if self.family(ty) != *family => Region::Nowhere,
            _ => self.region_in(ty, area),
        }
    }

    fn region_in(&self, ty: TypeId, area: &Area) -> Region {
        let (family, if_found, otherwise) = match area {
            Area::Forbidding { family, .. } => (family, Region::Nowhere, Region::Everywhere),
            Area::Holding(family) | Area::MadeOf(family) => {
                (family, Region::Everywhere, Region::Nowhere)
            }
        };
        if self.may_alias_anything(ty) {
            return Region::Nowhere;
        }
        match self.kind(ty) {
            _ if self.family(ty) == *family => if_found,
            TypeKind::Array { elem, .. } => match (self.region_in(elem, area), self.size(elem)) {
                (uniform @ (Region::Nowhere | Region::Everywhere), _) => uniform,
                (inner, Some(size @ 1..)) => Region::Elements(size, inner.into()),
                _ => Region::Nowhere,
            },
            TypeKind::Record(_) if self.size(ty).is_none() => Region::Nowhere,
            TypeKind::Record(record) => {
                let mut members = Vec::new();
                for field in self
                    .types
                    .record_info(record)
                    .fields
                    .iter()
                    .filter(|field| field.bits.is_none())
                {
                    let end =
                        self.size(field.ty).map_or(u32::MAX.into(), |size| field.offset + size);
                    members.push((field.offset..end, self.region_in(field.ty, area)));
                }
                members.retain(|(_, inner)| *inner != Region::Nowhere);
                if members.is_empty() { Region::Nowhere } else { Region::Members(members) }
            }
            _ => otherwise,
        }
    }
}
