//! Places in the program: as an instruction, and as the user knows them.

use allpaths_ir::{FunctionId, Pc};
use std::{fmt, path::PathBuf};

/// Of a deep stack, a report has so many frames at either end.
pub(crate) const KEPT_FRAMES: usize = 500;

/// One instruction of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub function: FunctionId,
    pub pc: Pc,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
}

/// A frame of the stack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub function: String,
    pub position: Position,
    pub is_library: bool,
}

impl Position {
    /// The text of its line, without the space around it.
    pub fn source_line(&self) -> Option<String> {
        let source = std::fs::read(&self.file).ok()?;
        // To a compiler, a CR alone ends a line too.
        let text = String::from_utf8_lossy(&source).replace("\r\n", "\n");
        let line = text.split(['\r', '\n']).nth(self.line.checked_sub(1)? as usize)?;
        Some(line.trim_start_matches('\u{feff}').trim().to_owned())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}
