//! A program in either language, as a list of functions to start at.

use super::{
    config::{c_config, java_config},
    files::{SourceLanguage, identify},
};
use crate::inputs::Inputs;
use allpaths_c::{Functions, Loops};
use allpaths_frontend::{FrontEnd, InputError, Patterns, Supervision};
use allpaths_ir::Optimise;
use allpaths_machine::Position;
use std::sync::Arc;

pub enum Entries {
    C(Box<Functions>),
    /// Read again for each method.
    Java {
        config: allpaths_jvm::Config,
        methods: Vec<String>,
    },
    Tests {
        suite: allpaths_jvm::Suite,
        /// The places in the suite of the chosen tests, without those that are disabled.
        enabled: Vec<usize>,
        disabled: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub name: String,
    pub position: Option<Position>,
    pub has_contract: bool,
    /// Of all that its result depends on, if that is known.
    pub digest: Option<u128>,
}

impl Listed {
    fn named(name: &str) -> Listed {
        Listed { name: name.to_owned(), position: None, has_contract: false, digest: None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Choice {
    /// The function's place in the list.
    pub index: usize,
    pub loops: Loops,
}

impl Entries {
    /// Needs a large stack.
    pub fn load(
        inputs: &Inputs,
        optimise: Optimise,
        supervision: Arc<Supervision>,
    ) -> Result<Entries, InputError> {
        Ok(match identify(inputs)? {
            (SourceLanguage::C, files) => Entries::C(
                Functions::load(&allpaths_c::Config {
                    supervision,
                    ..c_config(inputs, files, optimise)
                })?
                .into(),
            ),
            (SourceLanguage::Java, files) if inputs.tests => {
                let suite =
                    allpaths_jvm::tests(&java_config(inputs, files, optimise, supervision))?;
                Entries::of_suite(suite, &Patterns(inputs.only.clone()))?
            }
            (SourceLanguage::Java, files) => {
                let config = java_config(inputs, files, optimise, supervision);
                let mut methods = allpaths_jvm::public_methods(&config)?;
                let mut is_chosen = Patterns(inputs.only.clone()).choose(&methods)?.into_iter();
                methods.retain(|_| is_chosen.next() == Some(true));
                Entries::Java { methods, config }
            }
        })
    }

    fn of_suite(suite: allpaths_jvm::Suite, only: &Patterns) -> Result<Entries, InputError> {
        let names = suite.names();
        let is_chosen = only.choose(&names)?;
        let chosen = (0..names.len()).filter(|index| is_chosen[*index]);
        let (disabled, enabled): (Vec<_>, Vec<_>) = chosen.partition(|it| suite.is_disabled(*it));
        if enabled.is_empty() {
            let problem = "there is nothing to verify: each of these tests is disabled";
            return Err(InputError::Invalid(problem.into()));
        }
        let disabled = disabled.into_iter().map(|index| names[index].to_owned()).collect();
        Ok(Entries::Tests { suite, enabled, disabled })
    }

    /// Never empty.
    pub fn list(&self) -> Vec<Listed> {
        match self {
            Entries::C(functions) => {
                let listed = |allpaths_c::Function { name, position, has_contract, digest }| {
                    Listed { name, position: Some(position), has_contract, digest: Some(digest) }
                };
                functions.list().into_iter().map(listed).collect()
            }
            Entries::Java { methods, .. } => methods.iter().map(|it| Listed::named(it)).collect(),
            Entries::Tests { suite, enabled, .. } => {
                let names = suite.names();
                enabled.iter().map(|index| Listed::named(names[*index])).collect()
            }
        }
    }

    /// `main`, or else the first function.
    pub fn default_choice(&self) -> Choice {
        let index = self
            .list()
            .iter()
            .position(|function| ["main", allpaths_c::FUZZ_TARGET].contains(&&*function.name));
        Choice { index: index.unwrap_or(0), ..Choice::default() }
    }

    pub fn into_language(
        self,
        Choice { index, loops }: Choice,
    ) -> Result<Box<dyn FrontEnd>, InputError> {
        Ok(match self {
            Entries::C(mut functions) => {
                functions.select(index, loops);
                Box::new(functions.into_program())
            }
            Entries::Java { config, methods } => Box::new(load_method(&config, &methods[index])?),
            Entries::Tests { suite, enabled, .. } => {
                Box::new(suite.program(enabled[index]).map_err(InputError::Invalid)?)
            }
        })
    }
}

pub fn load_method(
    config: &allpaths_jvm::Config,
    method: &str,
) -> Result<allpaths_jvm::Program, InputError> {
    allpaths_jvm::load(&allpaths_jvm::Config { entry: Some(method.to_owned()), ..config.clone() })
}
