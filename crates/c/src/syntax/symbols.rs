//! The functions and the variables that a unit declares and defines.

use super::{DeclRef, TypeRef, Unit, indirect::UNRANKED};
use crate::tree::{Repr, Signature};
use rucc_sema::{
    DeclFlags, DeclId, DeclKind, ExprId, ExprKind, Linkage, Priority, StorageDuration, StrId,
};
use rucc_types::Qualifiers;
use std::sync::Arc;

/// Of two definitions of one name the stronger wins. Two strong ones are an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Weak,
    Tentative,
    Strong,
}

impl Unit {
    /// The definitions that other units can name.
    pub fn exports(&self) -> impl Iterator<Item = (Arc<str>, DeclRef, Strength)> {
        self.definitions().filter_map(|id| {
            let decl = &self.tast[id];
            let strength = match decl.state {
                _ if decl.linkage != Linkage::External || !decl.inline.emits() => return None,
                _ if decl.flags.contains(DeclFlags::WEAK) => Strength::Weak,
                rucc_sema::Definition::Tentative => Strength::Tentative,
                _ => Strength::Strong,
            };
            Some((self.symbol(id), DeclRef(self.behind_alias(id)), strength))
        })
    }

    /// The function or variable with this name that the unit defines, with any linkage.
    pub fn find(&self, name: &str) -> Option<DeclRef> {
        let name = self.names.find(name)?;
        self.definitions()
            .find(|&id| self.tast[id].name == Some(name))
            .map(|id| DeclRef(self.behind_alias(id)))
    }

    /// The functions that run before `main`, and those that run after it, with their priorities.
    pub fn hooks(&self) -> impl Iterator<Item = (DeclRef, [Option<u32>; 2])> {
        let rank =
            |priority| if let Priority::Numbered(rank) = priority { rank.into() } else { UNRANKED };
        // A table may be a static variable of some function.
        (0..self.tast.counts().decls)
            .map(DeclId::from_usize)
            .filter(|&id| self.is_defined(id))
            .filter_map(move |id| {
                let startup = self.tast[id].startup;
                let own =
                    startup.asked().then(|| [startup.before.map(rank), startup.after.map(rank)]);
                Some((DeclRef(id), own.or_else(|| self.ranks_of_table(id))?))
            })
    }

    fn definitions(&self) -> impl Iterator<Item = DeclId> {
        self.tast.top_level().iter().copied().filter(|&id| self.is_defined(id))
    }

    pub fn is_defined(&self, id: DeclId) -> bool {
        let decl = &self.tast[id];
        decl.kind != DeclKind::Type
            && (decl.state != rucc_sema::Definition::Declared || decl.alias.is_some())
    }

    pub fn behind_alias(&self, id: DeclId) -> DeclId {
        self.alias_target(id).filter(|_| !self.tast.is_ifunc(id)).unwrap_or(id)
    }

    pub fn alias_target(&self, id: DeclId) -> Option<DeclId> {
        let target = self.string(self.tast[id].alias?);
        self.definitions().find(|&id| self.tast[id].alias.is_none() && *self.symbol(id) == target)
    }

    /// Whether it runs before `main`, and wants the arguments that glibc gives such a function.
    pub fn is_hook_with_parameters(&self, function: DeclRef) -> bool {
        self.tast[function.0].startup.before.is_some() && self.parameters(function).next().is_some()
    }

    /// Without the space that sets a function apart which CBMC lets be declared twice.
    pub fn name(&self, DeclRef(id): DeclRef) -> Arc<str> {
        self.tast[id].name.map_or("", |name| self.names.resolve(name)).trim_end().into()
    }

    /// The name that the linker sees.
    pub fn symbol(&self, id: DeclId) -> Arc<str> {
        self.tast[id]
            .asm_label
            .map_or_else(|| self.name(DeclRef(id)), |label| self.string(label).into())
    }

    pub fn weak_symbol(&self, id: DeclId) -> Option<Arc<str>> {
        self.tast[id].flags.contains(DeclFlags::WEAK).then(|| self.symbol(id))
    }

    pub(super) fn string(&self, id: StrId) -> String {
        self.tast[id].elements.iter().filter_map(|&element| char::from_u32(element)).collect()
    }

    pub fn has_body(&self, DeclRef(id): DeclRef) -> bool {
        self.tast[id].body.is_some()
    }

    pub fn is_static(&self, DeclRef(id): DeclRef) -> bool {
        self.tast[id].linkage != Linkage::External
    }

    pub fn is_constant(&self, DeclRef(id): DeclRef) -> bool {
        self.types.object_quals(self.tast[id].ty).has(Qualifiers::CONST)
    }

    pub fn alignment_of(&self, DeclRef(id): DeclRef) -> u64 {
        let ty = self.tast[id].ty;
        let is_x86_64 = || self.target.tuple.to_string().starts_with("x86_64");
        let size = self.size(ty).unwrap_or(u64::MAX);
        let is_static = self.tast[id].duration != StorageDuration::Automatic;
        // On x86-64 the ABI aligns every large array, and gcc every static aggregate that fills a
        // word.
        let least = match self.repr(ty) {
            Repr::Aggregate(_)
                if size >= 16 && rucc_types::is_array(&self.types, ty) && is_x86_64() =>
            {
                16
            }
            Repr::Aggregate(_) if size >= 8 && is_static && is_x86_64() => 8,
            _ => 1,
        };
        self.tast[id].alignment.map_or(self.alignment(ty).max(least), u64::from)
    }

    /// As the source wrote it.
    pub fn type_of(&self, DeclRef(id): DeclRef) -> TypeRef {
        TypeRef(self.written.variables.get(&id).copied().unwrap_or(self.tast[id].ty))
    }

    pub fn parameters(&self, DeclRef(function): DeclRef) -> impl Iterator<Item = DeclRef> {
        self.tast[self.tast[function].params].iter().copied().map(DeclRef)
    }

    pub fn is_mentioned(&self, DeclRef(decl): DeclRef) -> bool {
        self.mentioned().any(|mentioned| mentioned == decl)
    }

    /// Whether an expression names one of these, with or without `__builtin_`.
    pub fn mentions_any(&self, names: &[&str]) -> bool {
        let spellings = names.iter().flat_map(|name| {
            [self.names.find(name), self.names.find(&format!("__builtin_{name}"))]
        });
        let names: Vec<_> = spellings.filter(Option::is_some).collect();
        !names.is_empty() && self.mentioned().any(|decl| names.contains(&self.tast[decl].name))
    }

    fn mentioned(&self) -> impl Iterator<Item = DeclId> {
        (0..self.tast.counts().exprs).filter_map(|id| {
            match self.tast[ExprId::from_usize(id)].kind {
                ExprKind::Decl(decl) => Some(decl),
                _ => None,
            }
        })
    }

    pub fn functions(&self) -> impl Iterator<Item = DeclRef> {
        self.definitions()
            .map(DeclRef)
            .filter(|decl| self.has_body(*decl) && !self.is_sketch(decl.0))
    }

    pub fn repr_of(&self, DeclRef(id): DeclRef) -> Repr {
        self.repr(self.tast[id].ty)
    }

    pub fn signature(&self, DeclRef(function): DeclRef) -> Signature {
        if let Some(signature) = self.indirect_signature(DeclRef(function)) {
            return signature;
        }
        let declared = self.signature_of(self.tast[function].ty).expect("it is a function");
        let parameters = self
            .parameters(DeclRef(function))
            .map(|DeclRef(id)| self.repr(self.tast[id].ty))
            .collect();
        Signature { parameters, is_variadic: declared.variadic, result: self.repr(declared.ret) }
    }

    /// The parameters' types, unless the function is defined in the old style.
    pub fn prototype(&self, DeclRef(function): DeclRef) -> Vec<Repr> {
        let declared =
            self.signature_of(self.tast[function].ty).filter(|declared| declared.prototyped);
        declared.iter().flat_map(|declared| &declared.params).map(|ty| self.repr(*ty)).collect()
    }

    pub fn forbids_null(&self, DeclRef(function): DeclRef, parameter: usize) -> bool {
        let promise = self.tast[function].name.and_then(|name| self.promises.of(name));
        promise.is_some_and(|promise| promise.forbids_null(parameter))
    }
}
