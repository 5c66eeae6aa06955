//! What the user asks of the front end.

use allpaths_frontend::{Patterns, Property, Stub, Supervision};
use allpaths_ir::Optimise;
use allpaths_machine::Checks;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The function that libFuzzer, AFL++ and Honggfuzz call with each input.
pub const FUZZ_TARGET: &str = "LLVMFuzzerTestOneInput";
/// They call this one first, if the program has it.
pub const FUZZ_INITIALISER: &str = "LLVMFuzzerInitialize";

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
    pub stubs: Vec<Stub>,
    /// Present if the sources follow CBMC's conventions.
    pub cbmc: Option<Cbmc>,
    pub optimise: Optimise,
    /// Learns which file is being read.
    pub supervision: Arc<Supervision>,
    /// Whether [`Functions`] has the public functions that have no contract.
    pub all_functions: bool,
    /// Which of them.
    pub only: Patterns,
}

impl Config {
    pub(crate) fn has_database(&self) -> bool {
        self.inputs.iter().any(|path| is_database(path))
    }
}

pub(crate) fn is_database(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

#[derive(Clone, Debug)]
pub struct Cbmc {
    /// The bits of a pointer that number its object. The others limit the size of a block.
    pub object_bits: u32,
    /// The functions that lose their bodies, and the files in which they do. No files means all.
    pub removed_bodies: Vec<String>,
    pub removed_from: Vec<PathBuf>,
}
