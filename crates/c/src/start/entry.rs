//! Calls the entry, and ends the program.

use super::{
    caller::{Caller, Client},
    calls::Occasion,
};
use crate::{
    draft::{Draft, Moment, Pointers},
    ids::{Definition, Linked},
    link::Linker,
    tree::{Body, Expr, Repr},
};

pub fn of_main(linker: &Linker, main: Definition) -> Body {
    let mut draft = Draft::new(linker, "<start>".into(), linker.location_of(main), true);
    let mut code = draft.hooks(Moment::Start);
    let arguments = draft.command_line(&mut code, main);
    draft.call_and_exit(code, main, arguments, Vec::new())
}

/// Each pointer is a placeholder, which the debugger fills when the function uses it.
pub fn of_debugger(linker: &Linker, entry: Definition) -> Body {
    let (unit, signature) = (linker.unit(entry.unit), linker.signature_of(entry));
    let mut draft = Draft::new(linker, "<start>".into(), linker.location_of(entry), true);
    let (mut code, mut arguments) = (draft.hooks(Moment::Start), Vec::new());
    for (decl, repr) in unit.parameters(entry.decl).zip(signature.parameters) {
        let (local, ty) = (draft.temporary(repr), linker.type_of(Definition { decl, ..entry }));
        let place = draft.place_of(local);
        draft.make_arbitrary(&mut code, place, &unit.name(decl), ty, Pointers::Deferred(0));
        arguments.push(draft.read(local));
    }
    let kept = arguments.iter().filter(|it| matches!(it.repr, Repr::Pointer(_))).cloned().collect();
    draft.call_and_exit(code, entry, arguments, kept)
}

impl Client<'_> {
    pub fn start(self) -> Body {
        let mut caller = Caller::new(self, "<start>", self.entry, 0);
        let mut code = caller.draft.hooks(Moment::Start);
        caller.history(&mut code);
        let made = caller.call(&mut code, self.entry, Occasion::Entry);
        // What the caller holds stays reachable. Where nothing can leak, letting go of the start of
        // a list lets a walk along it come back to a state.
        let mut kept = if self.linker.can_leak() { made.pointers() } else { Vec::new() };
        kept.push(status(made.result));
        caller.draft.exit_at_end_of(code, self.entry, kept)
    }
}

impl Draft<'_> {
    fn call_and_exit(
        mut self,
        mut code: Vec<Expr>,
        entry: Definition,
        arguments: Vec<Expr>,
        mut kept: Vec<Expr>,
    ) -> Body {
        let result = self.linker.signature_of(entry).result;
        let call = self.call(&Linked::Defined(entry), arguments, result);
        kept.push(self.keep(&mut code, status(call)));
        self.exit_at_end_of(code, entry, kept)
    }

    fn exit_at_end_of(mut self, mut code: Vec<Expr>, entry: Definition, kept: Vec<Expr>) -> Body {
        let end = self.linker.unit(entry.unit).end_of(self.linker, entry.decl);
        code.push(self.exit(kept).located(end));
        self.finish(code)
    }
}

fn status(result: Expr) -> Expr {
    match result.repr {
        Repr::Pointer(_) | Repr::Int { .. } => result,
        _ => Repr::INT.constant(0).after(vec![result]),
    }
}
