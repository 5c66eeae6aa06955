//! Why the classes cannot be read.

use std::{io, path::Path};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error("{place}: {cause}")]
    File { place: String, cause: String },
    #[error("{0}")]
    Other(String),
    #[error("interrupted while javac was running")]
    Interrupted,
}

impl LoadError {
    pub(super) fn file(path: &Path, cause: impl ToString) -> LoadError {
        LoadError::File { place: path.display().to_string(), cause: cause.to_string() }
    }

    pub(super) fn io(path: &Path) -> impl Fn(io::Error) -> LoadError {
        move |error| LoadError::file(path, error)
    }
}
