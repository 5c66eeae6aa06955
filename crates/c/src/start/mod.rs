//! What runs around the entry function: constructors, the making of its arguments, and `exit`.

mod bounds;
mod command_line;

pub use bounds::{Bound, Bounds};
pub use command_line::{LENGTH_BITS, List};

use crate::{
    arbitrary::Pointers,
    library::{Native, Word},
    link::{Definition, Linked, Linker},
    program::Program,
    tree::{Body, Draft, Expr, Repr},
};
use allpaths_ir::Shape;
use allpaths_machine::{Effect, Fault, Machine, Step};

pub fn body(linker: &Linker, entry: Definition) -> Body {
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

/// Deals with a fault that comes from how the entry's arguments were made, and not from the
/// program.
pub fn answer_fault(
    program: &Program,
    machine: &mut Machine,
    fault: &Fault,
) -> Step<Option<Effect>> {
    if let Fault::OutOfBounds { object, offset, size, .. } = *fault
        && let Some(list) = List::held_by(program, machine, object)?
    {
        return list.access(program, machine, offset, size).map(Some);
    }
    bounds::doubt_fault(program, machine, fault).map(|()| None)
}

impl Linker {
    /// Whether the entry stands for a whole program, as `main` and a harness do, and not for a call
    /// within one.
    pub fn starts_program(&self) -> bool {
        let Some(entry) = self.verified else { return true };
        let unit = self.unit(entry.unit);
        self.current_contract().is_none()
            && (&*unit.name(entry.decl) == "main" || unit.is_harness())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Moment {
    Start,
    End,
}

impl Draft<'_> {
    /// Calls to the functions with a `constructor` or a `destructor` attribute, in their order.
    fn hooks(&mut self, moment: Moment) -> Vec<Expr> {
        let mut hooks = Vec::new();
        for unit in self.linker.user_units() {
            let rank = |ranks: [Option<u32>; 2]| ranks[moment as usize];
            hooks.extend(unit.hooks().filter_map(|(decl, ranks)| {
                Some((rank(ranks)?, Definition { unit: unit.id, decl }))
            }));
        }
        hooks.sort_by_key(|(rank, _)| *rank);
        if moment == Moment::End {
            hooks.reverse();
        }
        hooks
            .into_iter()
            .map(|(_, hook)| self.call(&Linked::Defined(hook), Vec::new(), Repr::Void))
            .collect()
    }

    /// Runs what `atexit` has registered and the destructors, and ends the program.
    /// The `kept` values are live to the end, and the last is the status.
    pub fn exit(&mut self, kept: Vec<Expr>) -> Expr {
        let mut steps = vec![self.call_hook(Word::ExitHook)];
        steps.extend(self.hooks(Moment::End));
        if self.linker.policy.checks_all {
            steps.push(self.call_hook(Word::FlushHook));
        }
        self.native(Native::Exit, kept, Repr::Void).after(steps)
    }

    fn call_hook(&mut self, word: Word) -> Expr {
        let hook = self.address_of_word(word).load(self.pointer());
        hook.clone().convert(Repr::TRUTH).then(self.call_through(hook, Vec::new(), Repr::Void))
    }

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
