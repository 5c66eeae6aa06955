//! What the ids of functions, globals, classes and natives stand for. This is plain data, which the
//! linker numbers.

mod keys;
mod native;

pub use keys::{
    Callable, Class, ContractId, Definition, FOLDER_OPENER, Global, Linked, List, OPENER,
    Placeholder, Word,
};
pub use native::{
    Cycle, Descriptor, EXCESS, FUSED, Guard, Marks, Native, Operation, Passed, Purpose, Query,
    Rounding, StubCall,
};
