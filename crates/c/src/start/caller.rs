//! A piece of the code that calls the entry, while it is being written.

use crate::{
    client::{Api, Constructor, HandleType, Plan},
    draft::Draft,
    ids::{Callable, ClientOperation, Definition, Native},
    link::Linker,
    tree::{Expr, Node, Repr},
};
use allpaths_ir::{Callee, InputSource};
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub(super) const EARLIER_CALLS: &str = "earlier calls";

#[derive(Clone, Copy)]
pub struct Client<'a> {
    pub linker: &'a Linker,
    pub api: &'a Api,
    pub plan: &'a Plan,
    pub entry: Definition,
    /// The functions that are verified as entries too, and answer for themselves.
    pub listed: &'a FxHashSet<Definition>,
}

pub(super) struct Caller<'a> {
    pub draft: Draft<'a>,
    pub api: &'a Api,
    pub plan: &'a Plan,
    pub entry: Definition,
    pub listed: &'a FxHashSet<Definition>,
    /// How many of the plan's handles exist by now.
    pub made_handles: usize,
}

impl<'a> Caller<'a> {
    /// The code counts as lying where `function` is defined.
    pub fn new(
        client: Client<'a>,
        name: &str,
        function: Definition,
        made_handles: usize,
    ) -> Caller<'a> {
        let Client { linker, api, plan, entry, listed } = client;
        let draft = Draft::new(linker, name.into(), linker.location_of(function), true);
        Caller { draft, api, plan, entry, listed, made_handles }
    }

    pub fn operate(
        &mut self,
        operation: ClientOperation,
        arguments: Vec<Expr>,
        result: Repr,
    ) -> Expr {
        self.draft.native(Native::Client(operation), arguments, result)
    }

    /// `clause` says how the guess may be wrong.
    pub fn guess(&mut self, clause: String) -> Expr {
        self.operate(ClientOperation::Guess(clause.into()), Vec::new(), Repr::Void)
    }

    pub fn limit(&mut self, (name, most): (&str, u64)) -> Expr {
        self.draft.limit(name, most)
    }

    pub fn run(&mut self, callable: Callable, result: Repr) -> Expr {
        Node::Call(Callee::Function(self.draft.linker.function(callable)), Vec::new()).of(result)
    }

    /// A new handle, from any of its constructors. If some need no arguments, a bounded search
    /// starts with those, and counts any other as an earlier call.
    pub fn construct(&mut self, ty: &HandleType, name: &Arc<str>) -> Expr {
        let (linker, pointer) = (self.draft.linker, self.draft.pointer());
        let (mut plain, mut others) = (Vec::new(), Vec::new());
        for &Constructor { function, .. } in self.api.constructors_of(ty) {
            let call = Callable::Construction {
                function,
                name: name.clone(),
                made_handles: self.made_handles,
            };
            let is_plain = linker.signature_of(function).parameters.is_empty();
            if is_plain { &mut plain } else { &mut others }.push(self.run(call, pointer));
        }
        if plain.is_empty() || others.is_empty() {
            return self.any_of([plain, others].concat());
        }
        let has_arguments = self.draft.goes_on(EARLIER_CALLS, InputSource::Case);
        has_arguments.choose(self.any_of(others), self.any_of(plain))
    }

    /// Evaluates one of them. The choices need no solver.
    pub fn any_of(&mut self, mut alternatives: Vec<Expr>) -> Expr {
        if alternatives.len() == 1 {
            return alternatives.remove(0);
        }
        let later = alternatives.split_off(alternatives.len() / 2);
        let choice = self.draft.input("which call", Repr::TRUTH, InputSource::Case);
        choice.choose(self.any_of(later), self.any_of(alternatives))
    }
}
