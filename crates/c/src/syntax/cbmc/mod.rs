//! CBMC's dialect of C: its declarations, pragmas and quantifiers.

mod pragmas;
mod quantifiers;

pub use pragmas::Pragmas;

use crate::syntax::contract::word;
use rucc_base::Interner;
use rucc_diag::{Diagnostic, Span};
use rucc_lex::{PpToken, PpTokenKind, Punct};

pub(super) const PRELUDE: &str = include_str!("prelude.h");

const CONTRACT_CLAUSES: [&str; 6] = [
    "__CPROVER_requires",
    "__CPROVER_ensures",
    "__CPROVER_assigns",
    "__CPROVER_frees",
    "__CPROVER_loop_invariant",
    "__CPROVER_decreases",
];

/// The tokens as C that the parser accepts.
pub(super) fn rewrite(
    tokens: &[PpToken],
    names: &mut Interner,
) -> Result<Vec<PpToken>, Diagnostic> {
    let clauses = CONTRACT_CLAUSES.map(|clause| names.find(clause));
    if let Some(token) = tokens.iter().find(|it| it.value.is_some() && clauses.contains(&it.value))
    {
        let clause = word(names, token);
        let message = format!("CBMC's contracts are not supported, and `{clause}` is part of one");
        return Err(Diagnostic::error(message, token.span));
    }
    quantifiers::rewrite(tokens, names)
}

/// Whether CBMC's compiler accepts what gcc rejects here, and the tree is still sound.
pub(super) fn accepts(error: &Diagnostic) -> bool {
    error.message.starts_with("'for' loop initial declarations")
}

/// CBMC lets a function be declared again with another type. Gives the name of such a declaration.
pub(super) fn redeclared_function(error: &Diagnostic) -> Option<Span> {
    let is_conflict = error.message.starts_with("conflicting types for '");
    (is_conflict && error.message.ends_with(")'")).then_some(error.span)
}

/// From each of these declarations on, the function's name gets a space at its end. The type
/// checker then sees two functions, and the linker one.
pub(super) fn set_apart(tokens: &mut [PpToken], redeclared: &[Span], names: &mut Interner) {
    for span in redeclared {
        let is_name = |token: &PpToken| token.span == *span && token.kind == PpTokenKind::Ident;
        let Some(first) = tokens.iter().position(is_name) else { continue };
        let (old, new) = (tokens[first].value, format!("{} ", word(names, &tokens[first])));
        let (new, mut is_member) = (Some(names.intern(&new)), false);
        for token in &mut tokens[first..] {
            if token.value == old && !is_member {
                token.value = new;
            }
            is_member = matches!(token.punct(), Some(Punct::Dot | Punct::Arrow));
        }
    }
}
