//! What the ids of functions, globals, classes and natives stand for. This is plain data, which the
//! linker numbers.

mod client;
mod keys;
mod native;

pub use client::{
    Argument, CALLBACK, ClientOperation, Extent, GUESSED_CALLS, ONE_HANDLE, RAW_SIZE, Record,
    Spelling, UNCLEAR_RESULTS,
};
pub use keys::{
    Callable, Class, ContractId, Definition, FOLDER_OPENER, Global, Linked, List, OPENER,
    Placeholder, Word,
};
pub use native::{
    Cycle, Descriptor, EXCESS, FUSED, Guard, Marks, Native, Operation, Passed, Purpose, Query,
    Rounding, StubCall,
};
