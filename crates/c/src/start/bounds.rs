//! The bounds that `--entry` chooses for itself, and what lies beyond them.
//!
//! Arguments that can be replayed are bounded: their pointers end, their padding is zero, and the
//! call is the first. So the search splits at its start. On the other side all that has any value,
//! which covers every caller and more. A proof needs both sides. A fault on the other side is only
//! a suspicion.

use crate::{
    draft::Draft,
    ids::{Callable, Definition, Global, Linked, Native, Word},
    link::{Bound, Linker},
    tree::{Expr, Repr},
};
use allpaths_ir::{InputSource, Width};

impl Draft<'_> {
    /// To be called once the code with the bounds has been written, and to run before it.
    pub(super) fn split_at_bounds(&mut self) -> Expr {
        if self.linker.learned.lock().bounds.chosen.is_empty() {
            return Expr::NOTHING;
        }
        let is_beyond = self.native(Native::Unreplayed(Width::W1), Vec::new(), Repr::TRUTH);
        is_beyond.then(self.address_of_word(Word::IsBeyondBounds).store(self.size().constant(1)))
    }

    /// Gives any value to each global that the entry can get at and that some function changes.
    pub(super) fn forget_earlier_calls(&mut self, code: &mut Vec<Expr>, entry: Definition) {
        if self.linker.defers_arguments()
            || !self.linker.policy.checks_all
            || self.linker.has_x_file()
        {
            return;
        }
        for variable in self.linker.changing_variables_reached(entry) {
            let mut forgetting = Vec::new();
            self.forget_global(&mut forgetting, variable);
            code.push(self.beyond(
                Bound::Global(self.linker.name_of(&Linked::Defined(variable))),
                forgetting,
            ));
        }
        if let Some(errno) = self.errno() {
            let forgetting = errno.store(self.input("errno", Repr::INT, InputSource::Environment));
            code.push(self.beyond(Bound::Global("errno".into()), vec![forgetting]));
        }
    }
}

impl Linker {
    fn changing_variables_reached(&self, entry: Definition) -> Vec<Definition> {
        let changing = self.changing_variables();
        if changing.is_empty() {
            return Vec::new();
        }
        // Translating a function or an initialiser numbers all that it mentions.
        let (assumptions, cut) = {
            let learned = self.learned.lock();
            (learned.assumptions.clone(), learned.has_cut_loop)
        };
        self.function(Callable::Defined(entry));
        let (mut functions, mut globals, mut reached) = (0, 0, Vec::new());
        loop {
            if let Some(function) = self.functions.get(functions).cloned() {
                functions += 1;
                match function {
                    Callable::Defined(it) if self.users_body(&Linked::Defined(it)).is_some() => {
                        self.unit(it.unit).body(self, it.decl, false);
                    }
                    Callable::StandIn(contract) => {
                        self.contracts
                            .get(contract)
                            .body
                            .map(|body| self.function(Callable::Defined(body)));
                    }
                    _ => {}
                }
            } else if let Some(global) = self.globals.get(globals).cloned() {
                globals += 1;
                match global {
                    Global::Function(Linked::Defined(function)) => {
                        _ = self.function(Callable::Defined(function))
                    }
                    Global::Variable(variable) => {
                        _ = self.unit(variable.unit).image(self, variable.decl);
                        reached.extend(changing.get(&variable));
                    }
                    _ => {}
                }
            } else {
                let mut learned = self.learned.lock();
                (learned.assumptions, learned.has_cut_loop) = (assumptions, cut);
                return reached;
            }
        }
    }
}
