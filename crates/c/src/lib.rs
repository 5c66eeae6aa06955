//! The C front end: reads translation units, links them, lowers a function on its first call, and
//! models the library.
//!
//! Each layer uses only those below it.
//!
//! | Layer | Its job |
//! |---|---|
//! | `program`, `blame`, `conduct`, `outline` | Answer the machine. |
//! | `functions`, `stub_types` | Answer the command. |
//! | `models` | Run natives and answer faults. |
//! | `lower` | Turn a tree into the IR. |
//! | `start`, `contract` | Write the start-up code, and a contract's harness and stand-in. |
//! | `translate` | Turn a function of the source into a tree. |
//! | `draft` | Write the pieces of a tree: locals, calls, intrinsics and arbitrary values. |
//! | `client` | Work out how a caller would use the entry and its library. |
//! | `link` | Resolve names across units, and number all that the machine asks about. |
//! | `ids` | Say what each id stands for. |
//! | `syntax` | Parse one unit, and answer questions about it. |
//! | `tree`, `build`, `library`, `checks` | Hold the data that all others read. |
//!
//! Internal to allpaths: nothing here is a stable API.

mod annotations;
mod blame;
mod build;
mod checks;
mod client;
mod conduct;
mod config;
mod contract;
mod draft;
mod functions;
mod ids;
mod library;
mod link;
mod lower;
mod models;
mod outline;
mod program;
mod reading;
mod start;
mod stub_types;
mod syntax;
mod translate;
mod tree;

pub use build::{Options, Target, is_compiler_option};
pub use config::{Cbmc, Config, FUZZ_TARGET};
pub use functions::{Function, Functions};
pub use link::{Loops, Selected, Selection};
pub use program::Program;
pub use reading::{source_past_its_memory, stack_size};
pub use start::FUZZ_INPUT;
pub use stub_types::{Passing, StubType, stub_types};

use allpaths_frontend::InputError;
use build::Build;
use link::Linker;
use reading::read_source;

/// Reads and links the inputs. Deeply nested code needs a large stack, here and while the program
/// runs.
pub fn load(config: &Config) -> Result<Program, InputError> {
    let linker = Linker::read(config, false)?;
    let entry = linker.entry(&linker.entry_name)?;
    if linker.entry_name == FUZZ_TARGET && !linker.is_fuzz_target(entry) {
        let place = linker.place_of(entry);
        let cause = format!("{place}: `{FUZZ_TARGET}` must take a pointer and a size");
        return Err(InputError::Invalid(cause));
    }
    Ok(Program::new(linker, entry))
}

/// Whether an input is a `.x` file, or it or one of its own headers has an annotation. [`load`]
/// reads neither.
pub fn has_annotations(config: &Config) -> Result<bool, InputError> {
    Ok(annotations::are_in(&Build::new(config, false)?.all_sources(config)?))
}

/// The first input as plain C.
pub fn strip(config: &Config) -> Result<Vec<u8>, InputError> {
    let (linker, path) = (Linker::read_with_contracts(config)?, &config.inputs[0]);
    let invalid = |cause: String| InputError::Invalid(format!("{}{cause}", path.display()));
    let text = read_source(path).map_err(|error| invalid(format!(": {error}")))?;
    let edits = linker.user_units().take(1).flat_map(|unit| unit.sizes_in_bytes()).collect();
    annotations::strip(&text, annotations::is_x_file(path), edits)
        .map_err(|line| invalid(format!(":{line}: the annotation's brackets do not match")))
}
