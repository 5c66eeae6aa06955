//! A program whose functions are verified in turn, each as an entry of its own.

use crate::{
    config::Config,
    ids::{Definition, Linked},
    link::{Linker, Loops},
    program::Program,
    syntax::Feature,
};
use allpaths_frontend::InputError;
use allpaths_machine::Position;
use std::hash::Hash;
use xxhash_rust::xxh3::Xxh3;

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub position: Position,
    pub has_contract: bool,
    /// Stays the same only while the result does.
    pub digest: u128,
}

pub struct Functions {
    program: Program,
    definitions: Vec<Definition>,
    /// The options that no unit's digest covers.
    options: String,
}

impl Functions {
    /// The entry, if the configuration names one. Otherwise those with a contract and `main`, and
    /// under `all_functions` every other that is public.
    pub fn load(config: &Config) -> Result<Functions, InputError> {
        let linker = Linker::read_with_contracts(config)?;
        let mut definitions = Vec::new();
        match &config.entry {
            Some(name) => definitions.push(linker.entry(name)?),
            None => {
                for unit in linker.user_units() {
                    let is_wanted = |it: &Definition| {
                        let is_public = unit.is_public(it.decl) && !unit.is_in_header(it.decl);
                        linker.contracts.of(&Linked::Defined(*it)).is_some()
                            || (is_public && config.all_functions && linker.is_subject(*it))
                            || (is_public
                                && !config.all_functions
                                && *unit.name(it.decl) == linker.entry_name
                                && !linker.is_overridden(*it))
                    };
                    definitions.extend(
                        unit.functions()
                            .map(|decl| Definition { unit: unit.id, decl })
                            .filter(is_wanted),
                    );
                }
            }
        }
        let names: Vec<_> =
            definitions.iter().map(|it| linker.name_of(&Linked::Defined(*it))).collect();
        let mut is_chosen = config.only.choose(&names)?.into_iter();
        definitions.retain(|_| is_chosen.next() == Some(true));
        let Some(&first) = definitions.first() else {
            let what = if config.all_functions {
                "a public function"
            } else {
                "`main`, or a function with a contract"
            };
            return Err(InputError::Invalid(format!(
                "there is nothing to verify: no input file defines {what}"
            )));
        };
        let options = (
            &linker.build_assumptions,
            (&config.harmless, &config.stubs),
            linker.policy.allocation_may_fail,
            Feature::ALL.map(|feature| linker.uses(feature)),
            config.entry.is_some(),
        );
        let (options, mut program) = (format!("{options:?}"), Program::new(linker, first));
        if config.all_functions {
            program.listed.extend(&definitions);
        }
        Ok(Functions { options, program, definitions })
    }

    pub fn list(&self) -> Vec<Function> {
        let linker = &self.program.linker;
        let mut changing: Vec<_> = linker
            .changing_variables()
            .into_iter()
            .map(|it| linker.name_of(&Linked::Defined(it)))
            .collect();
        changing.sort();
        // Without contracts, any public function may be called before another.
        let mut whole = Xxh3::new();
        if linker.contracts.is_empty() {
            for unit in linker.user_units() {
                for decl in unit.functions() {
                    self.program
                        .listed
                        .contains(&Definition { unit: unit.id, decl })
                        .hash(&mut whole);
                    linker.contracts.feed_dependencies(&unit.name(decl), &mut whole);
                }
            }
        }
        let describe = |definition: &Definition| {
            let (function, at) = (Linked::Defined(*definition), linker.location_of(*definition));
            let (name, mut digest) = (linker.name_of(&function), Xxh3::new());
            (&self.options, definition.unit, &name).hash(&mut digest);
            if linker.contracts.of(&function).is_none() {
                (&changing, whole.digest128(), linker.unit(definition.unit).is_harness())
                    .hash(&mut digest);
            }
            linker.contracts.feed_dependencies(&name, &mut digest);
            for stand_in in linker.stand_ins() {
                linker.contracts.feed_dependencies(&stand_in, &mut digest);
            }
            Function {
                name: name.to_string(),
                position: Position {
                    file: (*linker.files[at.file.index()]).into(),
                    line: at.line,
                    column: at.column,
                },
                has_contract: linker.contracts.of(&function).is_some(),
                digest: digest.digest128(),
            }
        };
        self.definitions.iter().map(describe).collect()
    }

    /// The functions that none of those listed can lead to.
    pub fn unreached(&self) -> Vec<String> {
        let linker = &self.program.linker;
        let names: Vec<_> =
            self.definitions.iter().map(|it| linker.name_of(&Linked::Defined(*it))).collect();
        let reached = linker.contracts.names_reached(names.iter().map(|name| &**name));
        let all =
            linker.user_units().flat_map(|unit| unit.functions().map(move |decl| (unit, decl)));
        let left = all.filter(|(unit, decl)| {
            !reached.contains(&unit.name(*decl)) && !unit.is_in_header(*decl)
        });
        left.map(|(unit, decl)| unit.name(decl).to_string()).collect()
    }

    /// The program that verifies the function with this place in the list.
    pub fn select(&mut self, index: usize, loops: Loops) -> &Program {
        self.program.start_at(self.definitions[index], loops);
        &self.program
    }

    pub fn into_program(self) -> Program {
        self.program
    }
}

/// What a verification has shown besides its verdict.
impl Program {
    /// An error, if no state has come through the entry's setup.
    pub fn unsatisfied_setup(&self) -> Option<String> {
        let linker = &self.linker;
        let contract = linker.current_contract()?;
        if linker.learned.lock().is_set_up {
            return None;
        }
        Some(format!(
            "{}: nothing satisfies the setup of `{}`",
            linker.place_of(contract.declaration),
            contract.name
        ))
    }

    /// Whether a loop with an invariant was not shown to end.
    pub fn doubts_a_loop(&self) -> bool {
        self.linker.learned.lock().termination.doubts_a_loop
    }

    pub fn has_cut_loop(&self) -> bool {
        self.linker.learned.lock().has_cut_loop
    }
}
