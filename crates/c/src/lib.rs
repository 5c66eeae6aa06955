//! The C front end: reads translation units, links them, lowers a function on its first call, and
//! models the library.
//!
//! ```text
//! source ──syntax──► tree ──lower──► IR          link: what each name stands for
//!                     ▲                          program: what the engine asks
//!                  library
//! ```
//!
//! Internal to allpaths: nothing here is a stable API.

mod annotations;
mod arbitrary;
mod build;
mod checks;
mod conduct;
mod contract;
mod functions;
mod guard;
mod library;
mod link;
mod lower;
mod outline;
mod program;
mod reading;
mod start;
mod syntax;
mod tree;

pub use build::{Build, Options, Target, is_compiler_option};
pub use contract::Loops;
pub use functions::{Function, Functions};
pub use program::Program;
pub use reading::{source_past_its_memory, stack_size};

use allpaths_ir::Optimise;
use allpaths_machine::{Checks, Control, InputError, Property};
use std::{path::PathBuf, sync::Arc};

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Sources, and `compile_commands.json` files.
    pub inputs: Vec<PathBuf>,
    pub entry: Option<String>,
    pub property: Property,
    pub checks: Checks,
    pub include_dirs: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub undefines: Vec<String>,
    /// Further words for the compiler, as gcc or clang spell them. They follow those of a database.
    pub compiler_options: Vec<String>,
    /// The compiler's options that the user declares to change nothing.
    pub harmless_options: Vec<String>,
    /// If there are any, a database's command is read only if it contains one of these texts.
    pub only_commands: Vec<String>,
    pub malloc_never_fails: bool,
    /// Functions without a body that the user declares to do nothing but return any value.
    pub harmless: Vec<String>,
    pub optimise: Optimise,
    /// Learns which file is being read.
    pub control: Arc<Control>,
    /// Whether [`Functions`] has the public functions that have no contract.
    pub all_functions: bool,
}

/// Reads and links the inputs. Deeply nested code needs a large stack, here and while the program
/// runs.
pub fn load(config: &Config) -> Result<Program, InputError> {
    let linker = link::Linker::read(config, false)?;
    let entry = linker.entry(config.entry.as_deref().unwrap_or("main"))?;
    Ok(Program::new(linker, entry))
}

/// Whether an input is a `.x` file, or it or one of its own headers has an annotation. [`load`]
/// reads neither.
pub fn has_annotations(config: &Config) -> Result<bool, InputError> {
    Ok(annotations::are_in(&Build::new(config)?.sources))
}

/// The first input as plain C.
pub fn strip(config: &Config) -> Result<Vec<u8>, InputError> {
    let (linker, path) = (link::Linker::read(config, true)?, &config.inputs[0]);
    let invalid = |cause: String| InputError::Invalid(format!("{}{cause}", path.display()));
    let text = syntax::read_source(path).map_err(|error| invalid(format!(": {error}")))?;
    let edits = linker.user_units().take(1).flat_map(|unit| unit.sizes_in_bytes()).collect();
    annotations::strip(&text, annotations::is_x_file(path), edits)
        .map_err(|line| invalid(format!(":{line}: the annotation's brackets do not match")))
}
