//! A violation as the user sees it. It is plain data that no longer needs the program.

use crate::{Detail, Given, Position, ViolationKind};
use allpaths_ir::{InputSource, Scalar};

/// A violation as a concrete run showed it.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub kind: ViolationKind,
    pub message: String,
    pub rule: Option<&'static str>,
    pub detail: Option<Detail>,
    pub position: Position,
    /// The innermost first.
    pub stack: Vec<Call>,
    /// From the middle of a very deep stack.
    pub frames_left_out: usize,
    /// In the order that the run read them.
    pub inputs: Vec<NamedInput>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: String,
    pub position: Position,
    pub is_library: bool,
}

#[derive(Clone, Debug)]
pub struct NamedInput {
    pub name: String,
    pub scalar: Scalar,
    pub source: InputSource,
    pub position: Position,
    pub given: Given,
}
