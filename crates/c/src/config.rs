//! What the user asks of the front end.

use allpaths_frontend::{Property, Supervision};
use allpaths_ir::Optimise;
use allpaths_machine::Checks;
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
    pub supervision: Arc<Supervision>,
    /// Whether [`Functions`] has the public functions that have no contract.
    pub all_functions: bool,
}
