//! The options as each front end takes them.

use super::files::identify;
use crate::inputs::Inputs;
use allpaths_frontend::{InputError, Patterns, Supervision};
use allpaths_ir::Optimise;
use std::{path::PathBuf, sync::Arc};

pub fn c_config(inputs: &Inputs, files: Vec<PathBuf>, optimise: Optimise) -> allpaths_c::Config {
    allpaths_c::Config {
        inputs: files,
        entry: inputs.entry.clone(),
        property: inputs.property.unwrap_or_default(),
        checks: inputs.checks.0.clone(),
        include_dirs: inputs.include_dirs.clone(),
        defines: inputs.defines.clone(),
        undefines: inputs.undefines.clone(),
        compiler_options: inputs.compiler.words(),
        harmless_options: inputs.compiler.harmless_option.clone(),
        only_commands: inputs.compiler.only_commands.clone(),
        malloc_never_fails: inputs.malloc_never_fails,
        harmless: inputs.harmless.clone(),
        stubs: inputs.stub.clone(),
        cbmc: inputs.cbmc.config(),
        optimise,
        supervision: Arc::default(),
        all_functions: inputs.all_functions,
        only: Patterns(inputs.only.clone()),
    }
}

/// The C files of the program, with their options, their target and their entry. Needs a large
/// stack.
pub fn c_files(inputs: &Inputs) -> Result<allpaths_c::Selection, InputError> {
    allpaths_c::Selection::new(&c_config(inputs, identify(inputs)?.1, Optimise::No), false)
}

/// Needs a large stack.
pub fn c_stub_types(inputs: &Inputs) -> Result<Vec<Option<allpaths_c::StubType>>, InputError> {
    allpaths_c::stub_types(&c_config(inputs, identify(inputs)?.1, Optimise::No))
}

pub fn java_config(
    inputs: &Inputs,
    files: Vec<PathBuf>,
    optimise: Optimise,
    supervision: Arc<Supervision>,
) -> allpaths_jvm::Config {
    let Inputs { classpath, sourcepath, javac_option, java_home, entry, .. } = inputs.clone();
    let property = inputs.property.unwrap_or_default();
    allpaths_jvm::Config {
        inputs: files,
        classpath,
        sourcepath,
        javac_options: javac_option,
        java_home,
        entry,
        stubs: inputs.stub.clone(),
        property,
        optimise,
        supervision,
    }
}
