//! Calls that the loader makes or redirects: tables such as `.init_array`, and GNU's `ifunc`.
//!
//! Each is given a body, so that the rest of the front end calls it like any function.

use super::{DeclRef, Unit};
use crate::{
    link::{Definition, Global, Linker},
    tree::{Body, Draft, Expr, Node, Place, Repr, Signature},
};
use rucc_sema::{DeclId, DeclKind};

/// The rank of a constructor or a destructor without a priority.
pub(super) const UNRANKED: u32 = u32::MAX;

impl Unit {
    /// For a variable that lists functions to call before `main` or after it, its rank at each of
    /// the two moments.
    pub(super) fn ranks_of_table(&self, variable: DeclId) -> Option<[Option<u32>; 2]> {
        let section = self.string(
            self.tast.section(variable).filter(|_| self.tast[variable].kind == DeclKind::Object)?,
        );
        let mut parts = section.strip_prefix('.')?.split('.');
        let (name, rank) =
            (parts.next()?, parts.next().and_then(|rank| rank.parse().ok()).unwrap_or(UNRANKED));
        match name {
            "preinit_array" => Some([Some(0), None]),
            "init_array" | "ctors" => Some([Some(rank), None]),
            "fini_array" | "dtors" => Some([None, Some(rank)]),
            _ => None,
        }
    }

    /// The signature of such a table or such a function, which has no body in the source.
    pub(super) fn indirect_signature(&self, DeclRef(id): DeclRef) -> Option<Signature> {
        if self.ranks_of_table(id).is_some() {
            return Some(Signature {
                parameters: Vec::new(),
                is_variadic: false,
                result: Repr::Void,
            });
        }
        let declared = self.signature_of(self.tast[id].ty).filter(|_| self.tast.is_ifunc(id))?;
        let parameters = declared.params.iter().map(|ty| self.repr(*ty)).collect();
        Some(Signature { parameters, is_variadic: false, result: self.repr(declared.ret) })
    }

    pub fn can_be_called(&self, decl: DeclRef) -> bool {
        self.has_body(decl) || self.indirect_signature(decl).is_some()
    }

    pub(super) fn indirect_body(
        &self,
        linker: &Linker,
        decl: DeclRef,
        signature: &Signature,
    ) -> Body {
        let at = self.location_of(linker, decl);
        let mut draft = Draft::new(linker, self.name(decl), at, true);
        let code = match self.ranks_of_table(decl.0) {
            Some([before, _]) => self.call_each(&mut draft, decl.0, before.is_none()),
            None => self.call_resolved(&mut draft, decl, signature),
        };
        draft.finish(code)
    }

    fn call_each(&self, draft: &mut Draft, table: DeclId, is_reversed: bool) -> Vec<Expr> {
        let (ty, pointer) = (self.tast[table].ty, draft.pointer());
        let function = self
            .pointee(self.innermost_element(ty))
            .and_then(|function| self.signature_of(function));
        if function.is_some_and(|function| !function.params.is_empty()) {
            return vec![
                draft.unsupported("a function with parameters that runs before `main`", Repr::Void),
            ];
        }
        let (start, mut code) = (self.address_of_global(draft.linker, table), Vec::new());
        for offset in (0..self.size(ty).unwrap_or(0)).step_by(pointer.size() as usize) {
            code.push(draft.call_through(
                start.clone().offset_by(offset).load(pointer),
                Vec::new(),
                Repr::Void,
            ));
        }
        if is_reversed {
            code.reverse();
        }
        code
    }

    /// The resolver runs once, and its answer is kept.
    fn call_resolved(
        &self,
        draft: &mut Draft,
        function: DeclRef,
        signature: &Signature,
    ) -> Vec<Expr> {
        let (pointer, result_address) = (draft.pointer(), draft.result_address(signature.result));
        let parameters: Vec<_> =
            signature.parameters.iter().map(|repr| draft.parameter(*repr)).collect();
        let is_variadic =
            self.signature_of(self.tast[function.0].ty).is_some_and(|declared| declared.variadic);
        let Some(resolver) = self.alias_target(function.0).filter(|_| !is_variadic) else {
            return vec![draft.unsupported("this `ifunc`", Repr::Void)];
        };
        let answer =
            draft.linker.global(Global::Resolved(Definition { unit: self.id, decl: function }));
        let answer = Place::at(Node::Global(answer, 0).of(pointer));
        let resolver = self.link(draft.linker, resolver);
        let resolve = answer.clone().assign(draft.call(&resolver, Vec::new(), pointer));
        let arguments = parameters.into_iter().map(|parameter| draft.read(parameter)).collect();
        let call = draft.call_through(answer.clone().read(pointer), arguments, signature.result);
        vec![
            answer.read(pointer).convert(Repr::TRUTH).negated().then(resolve),
            draft.give_back(result_address, call),
        ]
    }
}
