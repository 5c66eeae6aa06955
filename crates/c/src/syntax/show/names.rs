//! What the names in a person's expression stand for.

use crate::syntax::{
    diagnostics::text,
    unit::{DeclRef, TypeRef, Unit},
};
use rucc_sema::{Const, DeclId, ExprId, ExprKind};
use rucc_types::{Alias, TypeId, TypeKind};

impl Unit {
    pub fn result_type(&self, DeclRef(function): DeclRef) -> Option<TypeRef> {
        let result = self.signature_of(self.tast[function].ty)?.ret;
        (self.kind(result) != TypeKind::Void).then_some(TypeRef(result))
    }

    pub fn declarations(&self) -> impl Iterator<Item = DeclId> {
        (0..self.tast.counts().decls).map(DeclId::from_usize)
    }

    pub(super) fn alias_named(&self, name: &str) -> Option<&Alias> {
        let name = self.names.find(name)?;
        self.types.aliases().iter().find(|alias| alias.name == name)
    }

    /// The types of declarations, typedefs and members, and what those point to.
    fn types_in_use(&self) -> impl Iterator<Item = TypeId> {
        let members =
            self.types.records().flat_map(|(_, record)| &record.fields).map(|field| field.ty);
        let aliases = self.types.aliases().iter().map(|alias| alias.of);
        let expressions =
            (0..self.tast.counts().exprs).map(|id| self.tast[ExprId::from_usize(id)].ty);
        let roots = self
            .declarations()
            .map(|id| self.tast[id].ty)
            .chain(aliases)
            .chain(members)
            .chain(expressions);
        roots.flat_map(|root| std::iter::successors(Some(root), |ty| self.inner_type(*ty)))
    }

    /// What a pointer points to, or an array holds.
    pub(super) fn inner_type(&self, ty: TypeId) -> Option<TypeId> {
        match self.kind(ty) {
            TypeKind::Pointer(inner) | TypeKind::Array { elem: inner, .. } => Some(inner),
            _ => None,
        }
    }

    pub fn type_named(&self, name: &str) -> Option<TypeRef> {
        let Some((_, tag)) = name.split_once(' ') else {
            return self.alias_named(name).map(|alias| TypeRef(alias.of));
        };
        let tag = Some(self.names.find(tag)?);
        let has_tag = |ty: &TypeId| match self.kind(*ty) {
            TypeKind::Record(record) => self.types.record_info(record).tag == tag,
            TypeKind::Enum(enumeration) => self.types.enum_info(enumeration).tag == tag,
            _ => false,
        };
        self.types_in_use().find(has_tag).map(TypeRef)
    }

    /// An enumerator, or a macro for a number. The tree keeps neither name, but it has the places
    /// where they are used.
    pub fn constant_named(&self, name: &str) -> Option<(i128, TypeRef)> {
        let symbol = self.names.find(name)?;
        let enumerator = self.types_in_use().find_map(|ty| {
            let TypeKind::Enum(enumeration) = self.kind(ty) else { return None };
            let member = self
                .types
                .enum_info(enumeration)
                .enumerators
                .iter()
                .find(|member| member.name == symbol)?;
            Some((member.value, TypeRef(ty)))
        });
        enumerator.or_else(|| {
            let all = (0..self.tast.counts().exprs).map(ExprId::from_usize);
            let mut uses = all
                .filter(|id| text(&self.sources, self.tast.expr_span(*id)) == Some(name))
                .map(|id| &self.tast[id]);
            let first = uses.next()?;
            let is_plain = uses
                .all(|other| matches!(other.kind, ExprKind::Const(_) | ExprKind::Convert { .. }));
            match first.kind {
                ExprKind::Const(id) if is_plain && let Const::Int(value) = self.tast[id] => {
                    Some((value, TypeRef(first.ty)))
                }
                _ => None,
            }
        })
    }
}
