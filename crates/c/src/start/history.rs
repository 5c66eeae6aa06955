//! What has happened before the entry is called: the library is set up, its handles are made, and
//! any sequence of its public functions has run.
//!
//! That sequence is an endless loop. Closing it proves the entry for every client.

use super::caller::{Caller, EARLIER_CALLS};
use crate::{
    ids::{Callable, Definition, Linked, Word},
    tree::{Expr, Node, Repr},
};
use allpaths_ir::InputSource;

/// A sentence lists no more functions than these.
const MOST_NAMES: usize = 3;

impl Caller<'_> {
    pub(super) fn history(&mut self, code: &mut Vec<Expr>) {
        let plan = self.plan;
        code.extend(plan.limits.iter().map(|limit| self.limit(*limit)));
        self.unsettle_globals(code);
        for &(function, _) in &plan.setups {
            code.push(self.earlier_call(function));
            let name = self.names([function]);
            code.push(self.draft.note(format!("{name} is called first, once, and succeeds.")));
        }
        for (slot, (ty, name)) in plan.handles.iter().enumerate() {
            self.any_calls(code, &plan.calls_with(self.api, slot));
            let handle = self.construct(ty, name);
            code.push(self.draft.address_of_word(Word::Handle(slot)).store(handle));
            self.made_handles += 1;
            let constructors =
                self.names(self.api.constructors_of(ty).iter().map(|it| it.function));
            code.push(self.draft.note(format!(
                "A handle comes from a successful call of {constructors}, and only public \
                 functions change it."
            )));
        }
        if !plan.destructors.is_empty() {
            let destructors = self.names(plan.destructors.iter().copied());
            code.push(
                self.draft.note(format!("Nothing is used after {destructors} has ended it.")),
            );
        }
        self.any_calls(code, &plan.calls_with(self.api, plan.handles.len()));
    }

    fn earlier_call(&mut self, function: Definition) -> Expr {
        self.run(Callable::EarlierCall { function, made_handles: self.made_handles }, Repr::Void)
    }

    fn any_calls(&mut self, code: &mut Vec<Expr>, functions: &[Definition]) {
        if functions.is_empty() {
            return;
        }
        let calls = functions.iter().map(|function| self.earlier_call(*function)).collect();
        let (again, done) = (self.draft.label(), self.draft.label());
        let goes_on = self.draft.goes_on(EARLIER_CALLS, InputSource::Case);
        code.extend([
            self.draft.bind(again),
            Node::Unless(Box::new(goes_on), done).effect(),
            self.any_of(calls),
            Node::Goto(again).effect(),
            self.draft.bind(done),
        ]);
    }

    /// Where no sequence of calls stands for what changes a global, it may have any value.
    fn unsettle_globals(&mut self, code: &mut Vec<Expr>) {
        let (linker, mut changes) = (self.draft.linker, Vec::new());
        if linker.starts_program() || !linker.policy.checks_all || linker.has_x_file() {
            return;
        }
        for &variable in &self.plan.unsettled {
            self.draft.forget_global(&mut changes, variable);
        }
        let mut names = self.names(self.plan.unsettled.iter().copied());
        if let Some(errno) = self.draft.errno() {
            changes.push(errno.store(self.draft.input(
                "errno",
                Repr::INT,
                InputSource::Environment,
            )));
            if names.is_empty() {
                names = "`errno`".into();
            }
        }
        if !changes.is_empty() {
            changes.push(self.guess(format!("an earlier call has changed {names}")));
            let has_changed =
                self.draft.input("globals have changed", Repr::TRUTH, InputSource::Case);
            code.push(has_changed.then(Expr::NOTHING.after(changes)));
        }
    }

    /// As in "`a`, `b` or `c`".
    fn names(&self, definitions: impl IntoIterator<Item = Definition>) -> String {
        let name = |it| format!("`{}`", self.draft.linker.name_of(&Linked::Defined(it)));
        let mut names: Vec<_> = definitions.into_iter().map(name).collect();
        if names.len() > MOST_NAMES {
            let others = format!("{} others", names.len() - (MOST_NAMES - 1));
            names.splice(MOST_NAMES - 1.., [others]);
        }
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) }
    }
}
