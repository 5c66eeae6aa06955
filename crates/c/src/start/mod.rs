//! The start-up code, which makes the arguments of the entry function and calls it.

mod bounds;
mod command_line;
mod fuzz_target;

pub use fuzz_target::FUZZ_INPUT;

use crate::{
    draft::{Draft, Moment, Pointers},
    ids::{Definition, Linked},
    link::Linker,
    tree::{Body, Expr, Repr},
};
use allpaths_ir::Shape;

pub fn body(linker: &Linker, entry: Definition) -> Body {
    if linker.is_fuzz_target(entry) {
        return fuzz_target::body(linker, entry);
    }
    let at = linker.location_of(entry);
    let mut draft = Draft::new(linker, "<start>".into(), at, true);
    let (mut code, mut making) = (draft.hooks(Moment::Start), Vec::new());
    let is_main = &*draft.linker.name_of(&Linked::Defined(entry)) == "main";
    let arguments = if is_main {
        draft.command_line(&mut making, entry)
    } else {
        draft.any_arguments(&mut making, entry)
    };
    if !draft.linker.starts_program() {
        draft.forget_earlier_calls(&mut making, entry);
    }
    code.push(draft.split_at_bounds());
    code.extend(making);
    // What the arguments point to, and what the entry function returns, are the caller's and stay
    // reachable.
    let is_pointer = |argument: &&Expr| !is_main && matches!(argument.repr, Repr::Pointer(_));
    let mut kept: Vec<_> = arguments.iter().filter(is_pointer).cloned().collect();
    let result = draft.linker.signature_of(entry).result;
    let call = draft.call(&Linked::Defined(entry), arguments, result);
    let result = match result {
        Repr::Pointer(_) | Repr::Int { .. } => call,
        _ => Repr::INT.constant(0).after(vec![call]),
    };
    kept.push(draft.keep(&mut code, result));
    let end = draft.linker.unit(entry.unit).end_of(draft.linker, entry.decl);
    code.push(draft.exit(kept).located(end));
    draft.finish(code)
}

impl Draft<'_> {
    fn any_arguments(&mut self, code: &mut Vec<Expr>, entry: Definition) -> Vec<Expr> {
        let (unit, signature) = (self.linker.unit(entry.unit), self.linker.signature_of(entry));
        let pointers =
            if self.linker.defers_arguments() { Pointers::Deferred(0) } else { Pointers::Made(0) };
        let is_length = |repr: &Repr| matches!(repr, Repr::Int { width, .. } if width.bits() > 8);
        self.linker.learned.lock().bounds.may_have_length =
            signature.parameters.iter().any(is_length);
        let looks_for_null_tests = self.linker.policy.checks_all && !self.linker.defers_arguments();
        let argument = |(index, (decl, repr))| {
            let (local, ty) =
                (self.temporary(repr), self.linker.type_of(Definition { decl, ..entry }));
            let place = self.place_of(local);
            match self.linker.describe(ty).shape {
                Shape::Pointer(pointee)
                    if looks_for_null_tests && self.linker.expects_null(entry, index) =>
                {
                    self.make_optional(code, place, &unit.name(decl), pointee)
                }
                _ => self.make_arbitrary(code, place, &unit.name(decl), ty, pointers),
            }
            self.read(local)
        };
        unit.parameters(entry.decl).zip(signature.parameters).enumerate().map(argument).collect()
    }
}
