//! Gives a body to a table such as `.init_array` and to an `ifunc`, so that the rest of the front
//! end calls it like any function.

use crate::{
    draft::Draft,
    ids::{Definition, Global},
    link::Linker,
    syntax::{DeclRef, Unit},
    tree::{Body, Expr, Node, Place, Repr, Signature},
};
use rucc_sema::DeclId;

impl Unit {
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
