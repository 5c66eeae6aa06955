//! The passes, coarse ones first. Each is a pure function from a text to ways of making it shorter.

mod definitions;
mod groups;
mod lines;
mod names;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;

use crate::candidate::{Edit, Span};
use crate::syntax::{Dialect, Syntax};

pub(crate) struct Pass {
    pub(crate) name: &'static str,
    pub(crate) method: Method,
}

#[derive(Clone, Copy)]
pub(crate) enum Method {
    /// Deletes runs of the spans that the function finds at each depth of indentation, until it
    /// finds none.
    DeleteLines(fn(&[u8], usize) -> Vec<Span>),
    /// Deletes runs of the spans that the function finds at each depth of brackets, until it finds
    /// none.
    DeleteNested(fn(&Syntax, usize) -> Vec<Span>),
    /// Deletes runs of the spans that the function finds.
    Delete(fn(&Syntax) -> Vec<Span>),
    /// Tries the function's edits one at a time.
    Rewrite(fn(&Syntax) -> Vec<Edit>),
    /// Deletes runs of bytes.
    Bytes,
    /// Deletes aligned chunks of each power of two, for formats in which no single byte can go.
    Chunks,
    /// Deletes bytes by the exact strategy, to its end.
    Exact,
}

pub(crate) const FAST: &[Pass] = &[
    Pass { name: "statements", method: Method::DeleteNested(statements::at_depth) },
    Pass { name: "blocks", method: Method::DeleteLines(lines::indented_blocks) },
    Pass { name: "lines", method: Method::DeleteLines(lines::plain) },
    Pass { name: "comments", method: Method::Delete(tokens::comments) },
    Pass { name: "groups", method: Method::Rewrite(groups::simplify) },
    Pass { name: "definitions", method: Method::Rewrite(definitions::inline) },
    Pass { name: "tokens", method: Method::DeleteNested(tokens::at_depth) },
    Pass { name: "literals", method: Method::Rewrite(names::shorter_literals) },
    Pass { name: "names", method: Method::Rewrite(names::shorter_names) },
    Pass { name: "spaces", method: Method::Delete(tokens::spaces) },
    Pass { name: "bytes", method: Method::Bytes },
    Pass { name: "token runs", method: Method::Rewrite(tokens::short_runs) },
    Pass { name: "chunks", method: Method::Chunks },
];

pub(crate) const EXACT: &[Pass] = &[Pass { name: "exact", method: Method::Exact }];

/// As for git, a text is binary if it has a NUL this early.
const BINARY_PROBE: usize = 8000;
/// Below this size, chunks of text cost more tests than they are likely to save bytes.
const FEWEST_CHUNKED_BYTES: usize = 64;

impl Pass {
    pub(crate) fn parses(&self) -> bool {
        matches!(self.method, Method::DeleteNested(_) | Method::Delete(_) | Method::Rewrite(_))
    }

    pub(crate) fn applies_to(&self, text: &[u8]) -> bool {
        let is_binary = text[..text.len().min(BINARY_PROBE)].contains(&0);
        match self.method {
            Method::Bytes | Method::Exact => true,
            Method::Chunks => is_binary || text.len() >= FEWEST_CHUNKED_BYTES,
            _ => !is_binary,
        }
    }

    /// The spans to delete at `depth`, for the methods that have spans.
    pub(crate) fn spans(&self, text: &[u8], dialect: Dialect, depth: usize) -> Vec<Span> {
        match self.method {
            Method::DeleteLines(find) => find(text, depth),
            Method::DeleteNested(find) => find(&Syntax::parse(text, dialect), depth),
            Method::Delete(find) if depth == 0 => find(&Syntax::parse(text, dialect)),
            _ => Vec::new(),
        }
    }
}
