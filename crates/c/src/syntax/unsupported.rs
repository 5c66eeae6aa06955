//! How a construct is refused that the front end cannot express.

use crate::tree::Expr;

/// What the translation cannot express. It becomes a node that ends the paths that reach it.
pub struct Unsupported(pub String);

/// The one construct for which the type checker leaves a hole in a tree that is used.
pub const OUTER_LABEL: &str = "a label of an enclosing function";

pub type Translated<T = Expr> = Result<T, Unsupported>;

pub fn unsupported<T>(what: impl Into<String>) -> Translated<T> {
    Err(Unsupported(what.into()))
}
