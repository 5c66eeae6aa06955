//! The start-up code, which calls the entry function as the system or a library's user would.

mod arguments;
mod buffers;
mod caller;
mod calls;
mod command_line;
mod entry;
mod fuzz_target;
mod history;
mod made;

pub use caller::Client;
pub use calls::callback;
pub use entry::{of_debugger, of_main};
pub use fuzz_target::{FUZZ_INPUT, of_fuzz_target};
