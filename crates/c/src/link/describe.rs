//! Describes a unit's types and variables, with ids that hold across the program.

use super::Linker;
use crate::{
    ids::{Global, Linked},
    syntax::{DeclRef, TypeRef, Unit},
};
use allpaths_frontend::StaticVariable;
use allpaths_ir::{Field, Shape, Type, TypeId};
use rucc_sema::{DeclId, DeclKind, StorageDuration};
use rucc_types::{ArrayLen, TypeKind};

impl Linker {
    /// The bits of the size of an input's block. None is larger than half of a program's addresses.
    pub fn size_bits(&self) -> u32 {
        self.pointer_width.bits().min(47) - 1
    }

    pub fn is_function_type(&self, id: TypeId) -> bool {
        let (unit, TypeRef(ty)) = self.types[id.index()];
        self.unit(unit).signature_of(ty).is_some()
    }

    pub fn is_union_type(&self, id: TypeId) -> bool {
        let (unit, TypeRef(ty)) = self.types[id.index()];
        self.unit(unit).is_union(ty)
    }

    pub fn holds_pointers(&self, id: TypeId) -> bool {
        match &self.describe(id).shape {
            Shape::Pointer(_) => true,
            Shape::Array { element, .. } => self.holds_pointers(*element),
            Shape::Record(fields) => fields.iter().any(|field| self.holds_pointers(field.ty)),
            _ => false,
        }
    }
}

impl Unit {
    pub fn type_id(&self, linker: &Linker, ty: rucc_types::TypeId) -> TypeId {
        linker.type_id(self.id, TypeRef(ty))
    }

    pub fn describe(&self, linker: &Linker, TypeRef(ty): TypeRef) -> Type {
        let id = |ty| self.type_id(linker, ty);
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

    /// The variables with static storage that the unit defines: the function's own, those at file
    /// scope, the rest.
    pub fn statics(&self, linker: &Linker, function: Option<DeclRef>) -> Vec<StaticVariable> {
        let body = function
            .and_then(|DeclRef(id)| self.tast[id].body)
            .map(|body| self.tast.stmt_span(body));
        let is_static = |id: &DeclId| {
            let decl = &self.tast[*id];
            decl.kind == DeclKind::Object
                && decl.duration != StorageDuration::Automatic
                && decl.state != rucc_sema::Definition::Declared
                && decl.name.is_some_and(|name| !self.names.resolve(name).starts_with("__"))
        };
        let mut found: Vec<_> = self.declarations().filter(is_static).collect();
        found.sort_by_cached_key(|id| {
            let is_own =
                body.is_some_and(|body| (body.lo..body.hi).contains(&self.tast.decl_span(*id).lo));
            (!is_own, !self.tast.top_level().contains(id))
        });
        let describe = |id| {
            let Linked::Defined(definition) = self.link(linker, id) else { return None };
            let (ty, object) =
                (linker.type_of(definition), linker.global(Global::Variable(definition)));
            Some(StaticVariable { name: self.name(DeclRef(id)), ty, object, slot: None })
        };
        found.into_iter().filter_map(describe).collect()
    }
}
