//! The code that starts a replay: the calls that stood in for a harness, or `main` with its command
//! line.

use super::command_line;
use crate::{emit::case::Case, template::fill};
use anyhow::Result;
use std::path::PathBuf;

pub struct Entry {
    /// The file that defines the function, which may be `static`.
    pub file: PathBuf,
    pub code: String,
}

/// None if the program's own `main` serves as it is.
pub fn entry(case: &Case) -> Result<Option<Entry>> {
    let calls = &case.found.calls;
    let (file, statements) = if calls.is_empty() {
        if !command_line::is_read(case.found) {
            return Ok(None);
        }
        command_line::call_of_main(case)?
    } else {
        let mut statements = Vec::new();
        for declaration in calls.iter().flat_map(|call| &call.declarations) {
            if !statements.contains(declaration) {
                statements.push(declaration.clone());
            }
        }
        statements.extend(calls.iter().flat_map(|call| call.code.clone()));
        (calls[0].file.clone(), statements)
    };
    let statements: Vec<_> = statements.iter().map(|line| format!("    {line}")).collect();
    let values = [("TITLE", &*case.title()), ("STATEMENTS", &statements.join("\n"))];
    Ok(Some(Entry { file, code: fill(include_str!("entry.c"), &values) }))
}
