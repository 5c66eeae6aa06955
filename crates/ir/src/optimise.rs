//! The switch for the passes that a debugger cannot follow.

/// Whether code may be fused, and values that influence nothing left uncomputed. The debugger wants
/// neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimise {
    #[default]
    Yes,
    No,
}
