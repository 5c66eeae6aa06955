//! The Java front end: loads classes, lowers their bytecode a method at a time, and models what a
//! JVM provides.
//!
//! The installed JDK's own bytecode runs wherever it can. The rest is patched by the models in
//! `java/`, which stand on the few natives of `Engine.java`.
//!
//! Each layer uses only those below it.
//!
//! | Layer | Its job |
//! |---|---|
//! | `language`, `conduct`, `outline` | Answer the machine. |
//! | `lower` | Turn bytecode into the IR. |
//! | `spelling` | Write the calls of a counterexample down as Java. |
//! | `natives` | Run the models that are written in Rust. |
//! | `program`, `ids`, `globals`, `traces`, `types` | Number all that the machine asks about. |
//! | `testing` | Find tests, and plan how their frameworks run them. |
//! | `client`, `journal` | Plan how a caller would use the entry. |
//! | `classes`, `entry`, `stubs` | Link classes, and find their members. |
//! | `load` | Find and parse class files. |
//!
//! Internal to allpaths: nothing here is a stable API.

mod classes;
mod client;
mod collections;
mod conduct;
mod config;
mod descriptor;
mod entry;
mod globals;
mod ids;
mod journal;
mod language;
mod load;
mod lower;
mod natives;
mod outline;
mod program;
mod spelling;
mod strict;
mod stubs;
mod suite;
mod testing;
mod traces;
mod types;

pub use config::Config;
pub use load::SUPPLIED_SOURCES;
pub use program::Program;
pub use suite::Suite;

use allpaths_frontend::InputError;
use load::{LoadError, Loader};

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

/// The tests among the input classes. There is at least one.
pub fn tests(config: &Config) -> Result<Suite, InputError> {
    Suite::open(config).map_err(input_error)
}

fn input_error(error: LoadError) -> InputError {
    match error {
        LoadError::Interrupted => InputError::Interrupted,
        error => InputError::Invalid(error.to_string()),
    }
}
