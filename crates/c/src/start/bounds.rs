//! The bounds that `--entry` chooses for itself, and what lies beyond them.
//!
//! Arguments that can be replayed are bounded: their pointers end, their padding is zero, and the
//! call is the first. So the search splits at its start. On the other side all that has any value,
//! which covers every caller and more. A proof needs both sides. A fault on the other side is only
//! a suspicion.

use crate::{
    library::{Native, Word},
    link::{Callable, Class, Definition, Global, Linked, Linker},
    program::Program,
    tree::{Draft, Expr, Repr},
};
use allpaths_ir::{InputSource, Shape, TypeId, Width};
use allpaths_machine::{Access, Fault, Machine, Step, Stop, Violation, ViolationKind};
use rustc_hash::FxHashSet;
use std::{collections::BTreeSet, sync::Arc};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    /// With the variable's name.
    Global(Arc<str>),
    Depth(usize),
    Union,
    Padding,
}

#[derive(Default)]
pub struct Bounds {
    chosen: BTreeSet<Bound>,
    /// Whether a parameter could be the length of what another points to.
    pub may_have_length: bool,
    /// The pointers that were given a string, and that can hardly be meant for anything else.
    pub strings: BTreeSet<Arc<str>>,
}

impl Bounds {
    /// Takes note that this pointer to `char` was given a string.
    pub fn add_string(&mut self, name: &Arc<str>) {
        if !self.may_have_length {
            self.strings.insert(name.clone());
        }
    }

    /// Gives up a path beyond the bounds on which something has gone wrong.
    fn suspicion(&self, ViolationKind(kind): ViolationKind) -> Box<Stop> {
        const MOST_NAMED: usize = 4;
        let causes = self.chosen.iter().take(MOST_NAMED).map(|bound| match bound {
            Bound::Global(name) => format!("an earlier call has changed `{name}`"),
            Bound::Depth(depth) => format!("the arguments are more than {depth} pointers deep"),
            Bound::Union => "a union holds another member".into(),
            Bound::Padding => "padding is not zero".into(),
        });
        let causes = causes.collect::<Vec<_>>().join(", or ");
        Stop::unsupported(format!(
            "a violation ({kind}) is suspected if {causes}: write a harness or a contract"
        ))
    }

    /// Turns a violation into a suspicion, if the path is beyond the bounds or the library has
    /// guessed an answer.
    pub fn doubt(program: &Program, machine: &mut Machine, violation: &Violation) -> Step<()> {
        if !program.linker.may_doubt() || machine.would_accept(violation) {
            return Ok(());
        }
        if Word::IsBeyondBounds.is_raised(program, machine)? {
            return Err(program.linker.learned.lock().bounds.suspicion(violation.kind));
        }
        if Word::HasGuessed.is_raised(program, machine)? {
            let ViolationKind(kind) = violation.kind;
            return Err(Stop::unsupported(format!(
                "a violation ({kind}) is suspected if a file's position, or text that is read \
                 again, disagrees with what came before: read the file once, or verify the code \
                 on text in memory"
            )));
        }
        Ok(())
    }
}

/// Gives the path up if the fault may come from a guess about the arguments.
pub(super) fn doubt_fault(program: &Program, machine: &mut Machine, fault: &Fault) -> Step<()> {
    if !program.policy.checks_all {
        return Ok(());
    }
    if let Fault::OutOfBounds { object, access, .. } = *fault
        && let Class::Argument(name, ty) = program.class(machine.object(object)?.class)
    {
        let linker = &program.linker;
        let has_true_size = match ty {
            Some(ty) => linker.ends_in_array(ty),
            None => access == Access::Read && linker.learned.lock().bounds.strings.contains(&name),
        };
        if !has_true_size {
            let what = format!(
                "an access leaves `{name}`, whose size was guessed: write a harness or a contract"
            );
            return Err(Stop::unsupported(what));
        }
    }
    if !program.linker.may_doubt() {
        return Ok(());
    }
    let violation = match *fault {
        Fault::Check(check) => program.linker.checks[check.index()].violation()?,
        _ => machine.explain(fault),
    };
    Bounds::doubt(program, machine, &violation)
}

impl Draft<'_> {
    /// Runs the code only on the side beyond the bounds.
    pub fn beyond(&mut self, bound: Bound, code: Vec<Expr>) -> Expr {
        if !self.linker.policy.checks_all {
            return Expr::NOTHING;
        }
        self.linker.learned.lock().bounds.chosen.insert(bound);
        self.address_of_word(Word::IsBeyondBounds)
            .load(self.size())
            .convert(Repr::TRUTH)
            .then(Expr::NOTHING.after(code))
    }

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
    fn may_doubt(&self) -> bool {
        !self.learned.lock().bounds.chosen.is_empty() || self.follows_positions()
    }

    /// Whether the type is a struct that ends in an array which is not meant to be allocated
    /// longer.
    fn ends_in_array(&self, ty: TypeId) -> bool {
        let Shape::Record(fields) = &self.describe(ty).shape else { return false };
        fields.last().is_some_and(|last| {
            matches!(self.describe(last.ty).shape, Shape::Array { length: Some(2..), .. })
        })
    }

    /// The globals that some function may change.
    pub fn changing_variables(&self) -> FxHashSet<Definition> {
        self.user_units().flat_map(|unit| unit.changing_variables(self)).collect()
    }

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
