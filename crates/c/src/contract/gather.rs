//! Gathers the contracts of all files, and checks that they agree with each other and with the
//! bodies.

use super::purity;
use crate::{
    config::Config,
    ids::{ContractId, Definition, Linked},
    link::{Contract, Graph, Linker},
    syntax::Unit,
};
use allpaths_frontend::InputError;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

impl Linker {
    /// Reads the user's files for verifying their functions in turn.
    pub fn read_with_contracts(config: &Config) -> Result<Linker, InputError> {
        let mut linker = Linker::read(config, true)?;
        linker.contracts.are_assumed = config.entry.is_some();
        linker.link_contracts()?;
        Ok(linker)
    }

    fn link_contracts(&mut self) -> Result<(), InputError> {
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
