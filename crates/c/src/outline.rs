//! A loaded program, as a person sees it.

use crate::{
    ids::{Callable, Definition, Global},
    link::Linker,
    program::Program,
    syntax::{DeclRef, SUFFIX, Unit},
};
use allpaths_frontend::{Defined, Dialect, ListedLine, Outline, Phase, StandIns, StaticVariable};
use allpaths_ir::{FunctionId, ObjectId, TypeId};
use allpaths_machine::Definitions;

impl Program {
    /// Asks the unit that defines the function. One with no source has the default answer.
    fn ask<T: Default>(
        &self,
        id: FunctionId,
        question: impl FnOnce(&Unit, &Linker, DeclRef) -> T,
    ) -> T {
        let linker = &self.linker;
        match linker.functions[id.index()] {
            Callable::Defined(Definition { unit, decl })
            | Callable::Wary(Definition { unit, decl }) => {
                question(linker.unit(unit), linker, decl)
            }
            Callable::Setup(contract) | Callable::Abstract(contract) => {
                let Definition { unit, decl } = linker.contracts.get(contract).declaration;
                question(linker.unit(unit), linker, decl)
            }
            _ => T::default(),
        }
    }
}

impl Outline for Program {
    fn dialect(&self) -> Dialect {
        Dialect::C
    }

    fn stand_ins(&self) -> Option<StandIns> {
        self.linker.native_models()
    }

    fn is_entry(&self, function: FunctionId) -> bool {
        let linker = &self.linker;
        let body = match linker.functions[function.index()] {
            Callable::Defined(body) | Callable::Wary(body) => Some(body),
            Callable::Setup(contract) | Callable::Abstract(contract) => {
                linker.contracts.get(contract).body
            }
            _ => None,
        };
        body == linker.verified
    }

    fn phase(&self, function: FunctionId) -> Phase {
        match self.linker.functions[function.index()] {
            Callable::Setup(_) => Phase::Setup,
            Callable::Abstract(_) => Phase::Abstract,
            _ => Phase::Actual,
        }
    }

    fn defer_arguments(&self) {
        let has_started = self.linker.functions.value(self.entry().index()).get().is_some();
        assert!(
            self.linker.defers_arguments() || !has_started,
            "the arguments have already been made"
        );
        self.linker.defer_arguments();
    }

    fn maker(&self, placeholder: ObjectId) -> Option<FunctionId> {
        let linker = &self.linker;
        let Global::Placeholder(placeholder) = &linker.globals[placeholder.index()] else {
            return None;
        };
        Some(linker.function(Callable::Maker(placeholder.clone())))
    }

    fn user_functions(&self) -> Vec<Defined> {
        let describe = |id| {
            self.ask(id, |unit, linker, decl| {
                let name = unit.name(decl).trim_end_matches(SUFFIX).into();
                Some(Defined { id, name, file: unit.location_of(linker, decl).file })
            })
        };
        self.defined_functions()
            .into_iter()
            .chain(self.linker.sketch_functions())
            .filter_map(describe)
            .collect()
    }

    fn listing(&self, function: FunctionId) -> Vec<ListedLine> {
        self.ask(function, |unit, _, decl| unit.listing(decl))
    }

    fn result_type(&self, function: FunctionId) -> Option<TypeId> {
        let ty = self.ask(function, |unit, linker, decl| {
            Some(linker.type_id(unit.id, unit.result_type(decl)?))
        });
        ty.filter(|_| self.phase(function) != Phase::Setup)
    }

    fn statics(&self, function: FunctionId) -> Vec<StaticVariable> {
        self.ask(function, |own, linker, decl| {
            let others = linker.user_units().filter(|unit| unit.id != own.id);
            let mut all = own.statics(linker, Some(decl));
            all.extend(others.flat_map(|unit| unit.statics(linker, None)));
            let mut seen = rustc_hash::FxHashSet::default();
            all.retain(|variable| seen.insert(variable.object));
            all
        })
    }

    fn context(&self, function: FunctionId, used: &[TypeId]) -> Vec<String> {
        self.ask(function, |unit, linker, decl| {
            let own = used
                .iter()
                .map(|ty| linker.types[ty.index()])
                .filter(|(owner, _)| *owner == unit.id);
            unit.context(decl, own.map(|(_, ty)| ty))
        })
    }

    fn type_named(&self, function: FunctionId, name: &str) -> Option<TypeId> {
        self.ask(function, |unit, linker, _| Some(linker.type_id(unit.id, unit.type_named(name)?)))
    }

    fn constant_named(&self, function: FunctionId, name: &str) -> Option<(i128, TypeId)> {
        self.ask(function, |unit, linker, _| {
            unit.constant_named(name).map(|(value, ty)| (value, linker.type_id(unit.id, ty)))
        })
    }
}
