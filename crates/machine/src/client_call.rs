//! A call that allpaths makes in the place of a harness.

use allpaths_ir::{NativeId, Value};
use std::path::PathBuf;

/// A call of a native, from which a front end writes the calls down once the run is over.
#[derive(Clone, Debug)]
pub struct JournalEntry {
    pub native: NativeId,
    /// Its first ones.
    pub arguments: [Value; 2],
    /// How many the run had read by then.
    pub inputs_read: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClientCall {
    /// As a report shows it, such as `push(stack, "ab")`. Empty if it does not.
    pub shown: String,
    /// Statements of the program's language that make it.
    pub code: Vec<String>,
    /// What those need in scope. Several calls may need the same.
    pub declarations: Vec<String>,
    /// The file that defines the entry, in whose scope the statements are written.
    pub file: PathBuf,
}
