//! A whole function: its parameters, what its declarations promise, and its body.

use super::{Effects, Jumps, Mode, Translator};
use crate::{
    draft::Draft,
    ids::Definition,
    link::Linker,
    syntax::{DeclRef, Unit},
    tree::{Body, Expr, Node, Repr},
};
use rucc_sema::{DeclFlags, DeclId};
use rustc_hash::FxHashMap;

impl Unit {
    /// With `is_wary`, its parameters may be indeterminate.
    pub fn body(&self, linker: &Linker, function: DeclRef, is_wary: bool) -> Body {
        if let Some(signature) = self.indirect_signature(function) {
            return self.indirect_body(linker, function, &signature);
        }
        let signature = self.signature(function);
        let is_own = linker.verified == Some(Definition { unit: self.id, decl: function });
        let (is_verified, is_traced) =
            (is_own && self.annotations.is_some(), is_own && linker.current_contract().is_some());
        let translator = Translator {
            is_verified,
            is_traced,
            is_wary,
            ..self.translator(linker, function, signature.result)
        };
        translator.function(function.0, signature.is_variadic)
    }

    /// The functions that it calls, unless it has a pointer, a global or a call to anything but the
    /// user's own code.
    pub fn callees_if_closed(&self, linker: &Linker, function: DeclRef) -> Option<Vec<Definition>> {
        let signature = self.signature(function);
        let mut translator = self.translator(linker, function, signature.result);
        translator.callees = Some(Vec::new());
        translator.code_of(function.0, signature.is_variadic);
        translator.callees
    }

    pub(super) fn translator<'a>(
        &'a self,
        linker: &'a Linker,
        function: DeclRef,
        result: Repr,
    ) -> Translator<'a> {
        let at = self.location_of(linker, function);
        let mut draft = Draft::new(linker, self.name(function), at, self.is_library);
        draft.uses_contracts = !self.is_library;
        draft.body.has_short_loops =
            self.is_library && self.tast[function.0].flags.contains(DeclFlags::HOT);
        Translator {
            unit: self,
            may_not_return: draft.linker.policy.checks_all
                && self.tast[function.0].flags.contains(DeclFlags::NORETURN),
            result,
            result_address: draft.result_address(result),
            block: draft.scope,
            draft,
            locals: FxHashMap::default(),
            initialising: None,
            evaluated: FxHashMap::default(),
            labels: FxHashMap::default(),
            jumps: Jumps::default(),
            effects: Effects::default(),
            early_arguments: None,
            runs_of_rows: Vec::new(),
            flags: self.tast[function.0].flags,
            never_returns_null: false,
            restrictions: Default::default(),
            variadic_arguments: None,
            mode: Mode::Code,
            span: self.tast.definition_span(function.0),
            abstract_of: None,
            is_verified: false,
            is_traced: false,
            is_wary: false,
            callees: None,
            is_in_cut_loop: false,
            assigned: Vec::new(),
        }
    }
}

impl Translator<'_> {
    pub(super) fn function(mut self, function: DeclId, is_variadic: bool) -> Body {
        let code = self.code_of(function, is_variadic);
        self.draft.finish(code)
    }

    fn code_of(&mut self, function: DeclId, is_variadic: bool) -> Vec<Expr> {
        let tast = &self.unit.tast;
        let parameters = &tast[tast[function].params];
        let mut code = Vec::new();
        for &parameter in parameters {
            let local = self.draft.parameter(self.unit.repr(tast[parameter].ty));
            self.name_local(parameter, local);
            self.draft.body.locals[local.0].is_doubtful = self.is_wary;
            code.push(Node::Declare(local).effect());
        }
        if is_variadic {
            let hidden = self.draft.parameter(self.draft.pointer());
            self.variadic_arguments = Some(self.draft.read(hidden));
        }
        for &parameter in parameters {
            self.evaluate_lengths(
                &mut code,
                tast.adjusted_from(parameter).unwrap_or(tast[parameter].ty),
            );
        }
        let doubt = self
            .draft
            .linker
            .doubt_of_overriding(Definition { unit: self.unit.id, decl: DeclRef(function) });
        code.extend(self.draft.doubt(doubt));
        self.check_promises(&mut code, function);
        let body = tast[function].body.expect("only definitions are translated");
        self.prepare_restrictions(function);
        let start = code.len();
        self.function_body(&mut code, body);
        code.splice(start..start, self.open_ledgers(function));
        code
    }
}
