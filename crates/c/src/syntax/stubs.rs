//! What a stub has to know of types: whether two functions fit, and where pointers lie in a value.

use super::{DeclRef, TypeRef, Unit};
use crate::tree::Repr;
use rucc_sema::{DeclFlags, DeclId, DeclKind};
use rucc_types::{ArrayLen, Qualifiers, TypeId, TypeKind};

impl Unit {
    /// The declarations of functions with this name that have a body or are used.
    pub fn functions_named(&self, name: &str) -> Vec<DeclRef> {
        let Some(name) = self.names.find(name) else { return Vec::new() };
        let all = (0..self.tast.counts().decls).map(DeclId::from_usize);
        all.filter(|&id| self.tast[id].name == Some(name))
            .filter(|&id| self.tast[id].kind == DeclKind::Function)
            .map(DeclRef)
            .filter(|&decl| self.has_body(decl) || self.is_mentioned(decl))
            .collect()
    }

    pub fn has_prototype(&self, DeclRef(function): DeclRef) -> bool {
        self.signature_of(self.tast[function].ty).is_some_and(|signature| signature.prototyped)
    }

    pub fn never_returns(&self, DeclRef(function): DeclRef) -> bool {
        self.tast[function].flags.contains(DeclFlags::NORETURN)
    }

    pub fn spell_type_of(&self, DeclRef(decl): DeclRef) -> String {
        self.spell(self.tast[decl].ty)
    }

    /// The types of the parameters that the prototype lists.
    pub fn parameter_types(&self, DeclRef(function): DeclRef) -> Vec<TypeRef> {
        let signature = self.signature_of(self.tast[function].ty);
        signature.iter().flat_map(|it| &it.params).map(|ty| TypeRef(*ty)).collect()
    }

    /// Whether a function of another unit can take the calls to this one. Qualifiers do not count,
    /// and `void *` fits any pointer.
    pub fn fits(&self, DeclRef(own): DeclRef, other: &Unit, DeclRef(its): DeclRef) -> bool {
        self.type_fits(self.tast[own].ty, other, other.tast[its].ty)
    }

    fn type_fits(&self, own: TypeId, other: &Unit, its: TypeId) -> bool {
        let fits = |own, its| self.type_fits(own, other, its);
        match (self.kind(own), other.kind(its)) {
            (TypeKind::Function(own), TypeKind::Function(its)) => {
                let (own, its) = (self.types.signature(own), other.types.signature(its));
                let takes_the_same = own.variadic == its.variadic
                    && own.params.len() == its.params.len()
                    && own.params.iter().zip(&its.params).all(|(own, its)| fits(*own, *its));
                fits(own.ret, its.ret) && (takes_the_same || !own.prototyped || !its.prototyped)
            }
            (TypeKind::Pointer(own), TypeKind::Pointer(its)) => {
                match (self.repr(own), other.repr(its)) {
                    (Repr::Void, _) | (_, Repr::Void) => true,
                    (Repr::Int { width, .. }, Repr::Int { width: its, .. }) => width == its,
                    _ => fits(own, its),
                }
            }
            (TypeKind::Record(record), TypeKind::Record(its_record)) => {
                let tag = self.types.record_info(record).tag.map(|it| self.names.resolve(it));
                let its_tag = other.types.record_info(its_record).tag;
                tag == its_tag.map(|it| other.names.resolve(it))
                    && self.size(own).zip(other.size(its)).is_none_or(|(own, its)| own == its)
            }
            (TypeKind::Enum(_), TypeKind::Int(_)) | (TypeKind::Int(_), TypeKind::Enum(_)) => {
                self.size(own) == other.size(its)
            }
            _ => self.repr(own) == other.repr(its),
        }
    }

    pub fn is_const(&self, TypeRef(ty): TypeRef) -> bool {
        self.types.object_quals(ty).has(Qualifiers::CONST)
    }

    /// The pointers in a value of this type, each with its offset and the type that it points to.
    pub fn pointers_in(&self, TypeRef(ty): TypeRef) -> Vec<(u64, TypeRef)> {
        let moved = |ty, by: u64| {
            self.pointers_in(TypeRef(ty)).into_iter().map(move |(at, pointee)| (at + by, pointee))
        };
        match self.kind(ty) {
            TypeKind::Pointer(pointee) => vec![(0, TypeRef(pointee))],
            TypeKind::Array { elem, len: ArrayLen::Fixed(length) }
                if !self.pointers_in(TypeRef(elem)).is_empty() =>
            {
                let size = self.size(elem).unwrap_or(0);
                (0..length).flat_map(|index| moved(elem, index * size)).collect()
            }
            TypeKind::Record(record) => {
                let fields = self.types.record_info(record).fields.iter();
                fields.flat_map(|field| moved(field.ty, field.offset)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The size of an element, unless the type leaves open what memory of it holds: `void`, an
    /// incomplete struct, or one that ends in an array of any length.
    pub fn size_if_closed(&self, TypeRef(ty): TypeRef) -> Option<u64> {
        let is_open = match self.kind(ty) {
            TypeKind::Void => true,
            TypeKind::Record(record) => {
                let last = self.types.record_info(record).fields.last();
                last.is_some_and(|last| self.size(last.ty).unwrap_or(0) == 0)
            }
            _ => false,
        };
        self.size(ty).filter(|size| *size > 0 && !is_open)
    }
}
