//! The ways in which loading a program fails.

/// Why a front end cannot load a program.
#[derive(Clone, Debug, thiserror::Error)]
pub enum InputError {
    /// The user's mistake. The message names the file, the place and the cause.
    #[error("{0}")]
    Invalid(String),
    #[error("interrupted while the program was being read")]
    Interrupted,
}
