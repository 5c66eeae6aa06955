//! The expressions that a person types: those of C and Java that have no side effect, and `$N`.
//!
//! The two languages share nearly all of this syntax, so there is one parser. The types come from
//! the program.

mod evaluate;
mod literals;
mod names;
mod operators;
mod parse;
mod tokens;

pub use parse::precedence;

use anyhow::Result;

pub struct Expression {
    pub text: String,
    root: Node,
}

enum Node {
    /// As it was written, since its type depends on the language.
    Number(String),
    Character(u32),
    Name(String),
    /// `.` and `->` are alike here.
    Member(Box<Node>, String),
    Method(Box<Node>, String, Vec<Node>),
    Index(Box<[Node; 2]>),
    Unary(&'static str, Box<Node>),
    Binary(&'static str, Box<[Node; 2]>),
    Conditional(Box<[Node; 3]>),
    Cast(TypeName, Box<Node>),
    SizeOf(Box<Node>),
    SizeOfType(TypeName),
}

struct TypeName {
    base: String,
    stars: usize,
}

impl Expression {
    pub fn parse(text: &str) -> Result<Expression> {
        Ok(Expression { text: text.trim().to_owned(), root: parse::parse(tokens::split(text)?)? })
    }
}
