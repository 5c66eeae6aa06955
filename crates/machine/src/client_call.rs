//! A call that allpaths makes in the place of a harness.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClientCall {
    /// As a report shows it, such as `push(stack, "ab")`.
    pub shown: String,
    /// Statements of the program's language that make it.
    pub code: Vec<String>,
    /// What those need in scope. Several calls may need the same.
    pub declarations: Vec<String>,
    /// The file that defines the entry, in whose scope the statements are written.
    pub file: PathBuf,
}
