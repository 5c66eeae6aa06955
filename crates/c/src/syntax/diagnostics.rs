//! Tells the parser's errors, apart from those that gcc accepts.

use rucc_diag::{Diagnostic, SourceMap, Span};

/// The errors that gcc does not raise, and after which the tree is still sound.
fn gcc_accepts(sources: &SourceMap, error: &Diagnostic) -> bool {
    match &*error.message {
        "invalid preprocessing directive" => {
            matches!(text(sources, error.span), Some("ident" | "sccs"))
        }
        "pointer/integer type mismatch in conditional expression" => true,
        message => message.ends_with("is in the enclosing function, not this nested one"),
    }
}

pub(super) fn first_error(sources: &SourceMap, diagnostics: &[Diagnostic]) -> Result<(), String> {
    let is_error = |diagnostic: &&Diagnostic| {
        diagnostic.severity.is_fatal() && !gcc_accepts(sources, diagnostic)
    };
    diagnostics.iter().find(is_error).map_or(Ok(()), |error| Err(describe(sources, error)))
}

pub(super) fn describe(sources: &SourceMap, error: &Diagnostic) -> String {
    let found = sources.lookup(sources.real(error.span.lo));
    let place =
        found.map(|at| format!("{}:{}:{}: ", sources.file(at.file).name, at.line, at.column));
    place.unwrap_or_default() + &error.message.replace("__sketch_", ".").replace("~'", "'")
}

/// The source text of a span, if it is short enough to serve as a name.
pub fn text(sources: &SourceMap, span: Span) -> Option<&str> {
    let source = sources.file(sources.lookup_file(span.lo)?);
    let bytes = source
        .bytes()
        .get((span.lo - source.start) as usize..span.hi.checked_sub(source.start)? as usize)?;
    str::from_utf8(bytes).ok().filter(|text| text.len() <= 60 && !text.contains('\n'))
}
