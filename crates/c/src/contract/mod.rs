//! Verification one function at a time.
//!
//! A function is verified from any state that its setup can make. A call checks that the caller's
//! state holds such a state, in blocks that do not overlap, and then runs the abstract. The body
//! can neither see nor change the rest.

mod call;
mod graph;
mod harness;
mod operation;
mod purity;
mod tell;
mod termination;

pub use operation::{Operation, Purpose, is_in_sketch, may_coincide};
pub use termination::Termination;

use crate::{
    link::{Callable, Definition, Global, Linked, Linker},
    syntax::Unit,
};
use allpaths_ir::{FunctionId, InputSource, Location};
use allpaths_machine::{InputError, Step, Stop, ViolationKind};
use graph::Graph;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

pub const BROKEN: ViolationKind = ViolationKind("contract");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContractId(usize);

#[derive(Clone)]
pub struct Contract {
    pub id: ContractId,
    pub name: Arc<str>,
    /// The function that the annotation became. In a `.x` file a contract can do without.
    pub sketch: Option<Definition>,
    /// What gives its parameters and its result.
    pub declaration: Definition,
    /// `None` if it is trusted.
    pub body: Option<Definition>,
    pub constant_pointees: Vec<bool>,
    is_axiom: bool,
    /// Whether the body can end without a `return`, so that a caller may not use its result.
    may_lack_result: bool,
    /// Whether a choice in its result is the same for the same arguments.
    pub is_repeatable: bool,
    /// The variables with static storage that the function can get at, through any number of calls.
    variables: Vec<Definition>,
}

/// What becomes of a loop with an invariant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Loops {
    /// The invariant stands for all of its rounds.
    #[default]
    Cut,
    /// It runs as written, and the invariant is only checked.
    Run,
}

#[derive(Default)]
pub struct Contracts {
    table: IndexMap<Linked, Contract, FxBuildHasher>,
    graph: Graph,
    /// Whether the contracts of other functions go unverified.
    pub are_assumed: bool,
}

/// For messages only: the branches that a thread's last concrete run took in the function that is
/// verified, and where it returned.
#[derive(Default)]
pub struct Trace {
    branches: Vec<String>,
    returned_at: Option<Location>,
}

impl Contracts {
    pub fn of(&self, function: &Linked) -> Option<&Contract> {
        self.table.get(function)
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn get(&self, id: ContractId) -> &Contract {
        &self.table[id.0]
    }
}

impl Contract {
    pub fn has_setup(&self, linker: &Linker) -> bool {
        self.sketch.is_some_and(|sketch| linker.unit(sketch.unit).has_setup(sketch.decl))
    }
}

impl Linker {
    /// The contract that is being verified.
    pub fn current_contract(&self) -> Option<&Contract> {
        self.contracts.of(&Linked::Defined(self.verified?))
    }

    /// Gathers the contracts, once all files are read.
    pub fn link_contracts(&mut self) -> Result<(), InputError> {
        let mut table = IndexMap::<Linked, (Contract, String), FxBuildHasher>::default();
        for (unit, stated) in self
            .user_units()
            .flat_map(|unit| unit.contracts().into_iter().map(move |it| (unit, it)))
        {
            let (function, sketch) = (
                unit.linked(self, stated.function),
                Definition { unit: unit.id, decl: stated.sketch },
            );
            let (name, body) = (unit.name(stated.function), self.users_body(&function));
            let problem = match table.get(&function) {
                Some((known, spelling)) if *spelling != stated.spelling => {
                    Some(format!("disagrees with the one at {}", self.place_of(known.declaration)))
                }
                _ if body.is_none() && stated.is_static && !stated.is_axiom => {
                    Some("has no definition to go with it".into())
                }
                _ if body.is_some() && stated.is_axiom => {
                    Some("is an axiom, but the function has a body".into())
                }
                _ => body.filter(|body| self.signature_of(*body) != self.signature_of(sketch)).map(
                    |body| {
                        format!(
                            "has other parameters or another result than the definition at {}",
                            self.place_of(body)
                        )
                    },
                ),
            };
            if let Some(problem) = problem {
                return Err(InputError::Invalid(format!(
                    "{}: the contract of `{name}` {problem}",
                    self.place_of(sketch)
                )));
            }
            // The names in a contract mean what they mean beside the body.
            if !table.contains_key(&function) || body.is_some_and(|body| body.unit == unit.id) {
                let own = self.plain_contract(
                    unit,
                    Definition { unit: unit.id, decl: stated.function },
                    body,
                );
                let contract = Contract {
                    sketch: Some(sketch),
                    declaration: sketch,
                    is_axiom: stated.is_axiom,
                    ..own
                };
                table.insert(function, (contract, stated.spelling));
            }
        }
        for unit in self.user_units().filter(|unit| unit.is_x_file) {
            for decl in unit
                .functions()
                .filter(|decl| !unit.is_in_header(*decl) && &*unit.name(*decl) != "main")
            {
                let body = Definition { unit: unit.id, decl };
                let implied = || (self.plain_contract(unit, body, Some(body)), String::new());
                table.entry(Linked::Defined(body)).or_insert_with(implied);
            }
        }
        let (functions, mut contracts): (Vec<_>, Vec<_>) =
            table.into_iter().map(|(function, it)| (function, it.0)).unzip();
        contracts
            .iter_mut()
            .enumerate()
            .for_each(|(index, contract)| contract.id = ContractId(index));
        purity::mark_repeatable(self, &mut contracts);
        self.contracts.graph = Graph::new(self, &mut contracts);
        self.contracts.table = functions.into_iter().zip(contracts).collect();
        Ok(())
    }

    /// Called before a global's first use. A function on its own cannot count on the initial value
    /// of a variable.
    pub fn admit_global(&self, global: &Global) -> Step<()> {
        let &Global::Variable(variable) = global else { return Ok(()) };
        let unit = self.unit(variable.unit);
        if self.contracts.table.is_empty()
            || unit.is_constant(variable.decl)
            || self.is_errno(variable)
        {
            return Ok(());
        }
        if unit.is_library && self.has_x_file() {
            let sentence = "No function depends on what another leaves in the C library's own \
                            state, apart from `errno`.";
            self.learned.lock().contract_assumptions.insert(sentence.into());
        } else if unit.is_library {
            if let Some(what) = self.lasting_state(&unit.name(variable.decl))
                && self.current_contract().is_some_and(|contract| !contract.is_main())
            {
                let why = format!(
                    "a contract cannot speak of {what}: remove it, or pass --ignore-contracts"
                );
                return Err(Stop::unsupported(why));
            }
        } else if self
            .current_contract()
            .is_some_and(|contract| !contract.variables.contains(&variable))
        {
            return Err(Stop::unsupported(
                "a global without a name is not supported under contracts",
            ));
        }
        Ok(())
    }

    /// The setups and the abstracts that the user wrote.
    pub fn sketch_functions(&self) -> Vec<FunctionId> {
        let stated = self.contracts.table.values().filter(|contract| contract.sketch.is_some());
        let halves = stated
            .flat_map(|contract| [Callable::Setup(contract.id), Callable::Abstract(contract.id)]);
        halves.map(|half| self.function(half)).collect()
    }

    /// Whether Xr0's rules apply.
    pub fn has_x_file(&self) -> bool {
        self.user_units().any(|unit| unit.is_x_file)
    }

    /// What the choices of abstracts and invariants are. Xr0 does not ask whether a loop ends.
    pub fn choices(&self) -> InputSource {
        if self.has_x_file() { InputSource::Requested } else { InputSource::Choice }
    }

    fn is_errno(&self, variable: Definition) -> bool {
        let unit = self.unit(variable.unit);
        unit.is_library && unit.find("__errno_location").is_some()
    }

    pub fn users_body(&self, function: &Linked) -> Option<Definition> {
        let Linked::Defined(definition) = *function else { return None };
        let unit = self.unit(definition.unit);
        (!unit.is_library && unit.has_body(definition.decl)).then_some(definition)
    }

    /// The contract that asks for nothing, changes nothing and returns any value.
    fn plain_contract(
        &self,
        unit: &Unit,
        declaration: Definition,
        body: Option<Definition>,
    ) -> Contract {
        let falls_off = |body: Definition| self.unit(body.unit).falls_off_its_end(body.decl);
        Contract {
            id: ContractId(0),
            name: unit.name(declaration.decl),
            sketch: None,
            declaration,
            body,
            constant_pointees: unit.constant_pointees(declaration.decl),
            is_axiom: false,
            may_lack_result: unit.is_x_file && body.is_some_and(falls_off),
            is_repeatable: false,
            variables: Vec::new(),
        }
    }
}
