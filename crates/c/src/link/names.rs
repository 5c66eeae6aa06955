//! What the names that a unit uses refer to (C17 6.2.2).

use super::Linker;
use crate::{
    ids::{Definition, Global, Linked},
    library,
    syntax::{DeclRef, Unit},
    tree::{Expr, Node, Repr},
};
use allpaths_ir::Width;
use rucc_sema::{DeclFlags, DeclId, DeclKind, Linkage, StrId};

impl Unit {
    pub fn linked(&self, linker: &Linker, DeclRef(function): DeclRef) -> Linked {
        self.link(linker, function)
    }

    /// What a function or a variable with static storage stands for in the whole program.
    pub fn link(&self, linker: &Linker, id: DeclId) -> Linked {
        let linked = self.link_without_stubs(linker, id);
        if self.is_library { linked } else { linker.behind_stub(linked) }
    }

    fn link_without_stubs(&self, linker: &Linker, id: DeclId) -> Linked {
        let decl = &self.tast[id];
        let own = |id| Linked::Defined(Definition { unit: self.id, decl: DeclRef(id) });
        let name = self.name(DeclRef(id));
        if library::overrides(&name, linker.policy) {
            return Linked::Bodiless(name);
        }
        if decl.linkage != Linkage::External || (self.is_library && self.is_defined(id)) {
            let defined = if self.is_defined(id) {
                Some(self.behind_alias(id))
            } else {
                self.find(&name).map(|d| d.0)
            };
            return defined.map_or(Linked::Bodiless(name), own);
        }
        let name =
            rucc_sema::library_name(&name).or(name.strip_prefix("__builtin_")).unwrap_or(&name);
        if self.is_library {
            return linker.in_library(name);
        }
        let symbol = if decl.asm_label.is_some() { self.symbol(id) } else { name.into() };
        match linker.external(&symbol, name) {
            Linked::Defined(model)
                if linker.unit(model.unit).is_library
                    && linker.pointer_width < Width::W64
                    && library::needs_wide_long(&symbol) =>
            {
                Linked::Bodiless(symbol)
            }
            // An inline definition serves where no unit has an external one.
            Linked::Bodiless(_) if decl.body.is_some() => own(id),
            linked => linked,
        }
    }

    /// What a call by name runs. gcc computes `abs` and its kin in place, even if the program
    /// defines them.
    pub fn link_call(&self, linker: &Linker, id: DeclId, result: Repr) -> Linked {
        let (linked, name) = (self.link(linker, id), self.name(DeclRef(id)));
        let width = match &*name {
            "abs" => Width::W32,
            "labs" => linker.pointer_width,
            "llabs" | "imaxabs" => Width::W64,
            _ => return linked,
        };
        let is_builtin = !self.lacks_builtins
            && self.tast[id].linkage == Linkage::External
            && result == Repr::signed(width);
        let is_replaced = is_builtin
            && linked == self.link_without_stubs(linker, id)
            && !linker.has_x_file()
            && linker.policy.checks_all
            && linker.contracts.of(&linked).is_none();
        if is_replaced && linker.users_body(&linked).is_some() {
            linker.in_library(&name)
        } else {
            linked
        }
    }

    /// The address of a function or of a variable with static storage.
    pub fn address_of_global(&self, linker: &Linker, id: DeclId) -> Expr {
        let (decl, pointer) = (&self.tast[id], Repr::Pointer(linker.pointer_width));
        let global = match self.link(linker, id) {
            Linked::Bodiless(_) if decl.flags.contains(DeclFlags::WEAK) => {
                return pointer.constant(0);
            }
            linked if decl.kind == DeclKind::Function => Global::Function(linked),
            Linked::Defined(definition) | Linked::Stub(definition) => Global::Variable(definition),
            Linked::Bodiless(name) => Global::Undefined(name),
        };
        Node::Global(linker.global(global), 0).of(pointer)
    }

    pub fn address_of_literal(&self, linker: &Linker, id: StrId) -> Expr {
        let literal = Global::Literal(self.tast[id].bytes(&self.target).into());
        Node::Global(linker.global(literal), 0).of(Repr::Pointer(linker.pointer_width))
    }
}
