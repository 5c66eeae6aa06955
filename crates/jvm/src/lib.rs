//! The Java front end: loads classes, lowers their bytecode a method at a time, and models what a
//! JVM provides.
//!
//! The installed JDK's own bytecode runs wherever it can. The rest is patched by the models in
//! `java/`, which stand on the few natives of `Engine.java`.
//!
//! Internal to allpaths: nothing here is a stable API.

mod classes;
mod conduct;
mod descriptor;
mod entry;
mod globals;
mod load;
mod lower;
mod natives;
mod outline;
mod program;
mod types;

pub use program::Program;

use allpaths_ir::Optimise;
use allpaths_machine::{Control, InputError, Property};
use load::{LoadError, Loader};
use std::{path::PathBuf, sync::Arc};

#[derive(Clone, Debug)]
pub struct Config {
    /// `.java`, `.class` and `.jar` files.
    pub inputs: Vec<PathBuf>,
    pub classpath: Vec<PathBuf>,
    pub java_home: Option<PathBuf>,
    /// `Class.method`, or a class with a `main`.
    pub entry: Option<String>,
    pub property: Property,
    pub optimise: Optimise,
    /// Stops javac, and learns of its process.
    pub control: Arc<Control>,
}

pub fn load(config: &Config) -> Result<Program, InputError> {
    Loader::open(config).and_then(|loader| Program::new(loader, config)).map_err(input_error)
}

/// The methods of the input classes that other code can call, each named as [`Config::entry`] takes
/// it. Never empty.
pub fn public_methods(config: &Config) -> Result<Vec<String>, InputError> {
    Loader::open(config)
        .and_then(|loader| entry::public_methods(&classes::Classes::new(loader)))
        .map_err(input_error)
}

fn input_error(error: LoadError) -> InputError {
    match error {
        LoadError::Interrupted => InputError::Interrupted,
        error => InputError::Invalid(error.to_string()),
    }
}
