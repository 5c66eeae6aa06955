//! A place in the source.

use allpaths_machine::Position;
use serde::{Deserialize, Serialize, Serializer};
use std::{
    fmt,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
}

impl Location {
    /// The text that its line has now, without the space around it.
    pub fn source_line(&self) -> Option<String> {
        Position::from(self.clone()).source_line()
    }
}

impl From<Position> for Location {
    fn from(Position { file, line, column }: Position) -> Location {
        Location { file, line, column }
    }
}

impl From<Location> for Position {
    fn from(Location { file, line, column }: Location) -> Position {
        Position { file, line, column }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}

/// Serde itself refuses a path that is not UTF-8.
pub fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
