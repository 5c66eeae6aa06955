//! What a report says beside its verdict.

use crate::Position;

/// Something that the verdict does not cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub topic: Topic,
    /// That of an accepted finding, or of a check that is off.
    pub kind: Option<String>,
    pub message: String,
    pub position: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// A finding that a path has met, and that the user has accepted.
    Accepted,
    /// A kind of violation that the user has switched off, or assertions that the build has
    /// removed.
    Unchecked,
    /// An assertion that no run reaches, or an assumption that none gets past.
    Unreached,
}
