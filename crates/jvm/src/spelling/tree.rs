//! The statements and expressions of a run's calls.

use crate::{classes::Member, client::Invocation, descriptor::Name};
use std::collections::BTreeMap;

#[derive(Clone)]
pub(super) enum Expr<'p> {
    /// With its descriptor, which is empty for null.
    Text(String, String),
    Str(String),
    Constant(Member),
    Class(Name),
    /// By its place among the script's.
    Array(usize),
    List(Box<Expr<'p>>),
    Cast(Name, Box<Expr<'p>>),
    /// Of this interface, with the result of each method.
    Implementation(Name, Vec<(Member, Option<Expr<'p>>)>),
    /// With any receiver first.
    Invoke(&'p Invocation, Vec<Expr<'p>>),
    /// The name of a variable, and what it was set to.
    Variable(String, Box<Expr<'p>>),
}

pub(super) enum Statement<'p> {
    Declare(String, Expr<'p>),
    Call {
        call: Expr<'p>,
        is_rejected: bool,
    },
    /// The place where an array was made. What its elements need comes here.
    Array(usize),
}

pub(super) struct Array<'p> {
    /// If it is too long for an initialiser.
    pub variable: Option<String>,
    pub element: Name,
    pub length: u64,
    /// Those that the run has read, or that are not 0.
    pub elements: BTreeMap<u64, Expr<'p>>,
    pub preparations: Vec<Statement<'p>>,
}

#[derive(Default)]
pub(super) struct Script<'p> {
    pub statements: Vec<Statement<'p>>,
    pub arrays: Vec<Array<'p>>,
}
