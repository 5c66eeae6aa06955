//! CBMC's dialect of C: its declarations, pragmas and quantifiers.

mod pragmas;
mod quantifiers;

pub use pragmas::Pragmas;

use rucc_base::Interner;
use rucc_diag::Diagnostic;
use rucc_lex::PpToken;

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
    ["'for' loop initial declarations", "conflicting types for '__CPROVER_uninterpreted_"]
        .iter()
        .any(|start| error.message.starts_with(start))
}

fn word<'a>(names: &'a Interner, token: &PpToken) -> &'a str {
    str::from_utf8(super::contract::spelling(names, token)).unwrap_or("")
}
