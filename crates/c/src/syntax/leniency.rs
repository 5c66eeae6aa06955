//! Code that gcc accepts, and the parser or the type checker does not.

use rucc_ast::Ast;
use rucc_base::Interner;
use rucc_diag::Diagnostic;
use rucc_lex::{PpToken, PpTokenKind, Punct};
use rucc_sema::{DeclKind, Tast};
use rucc_types::Types;

/// Adds the semicolon that the last member of a struct or a union lacks. Says whether any did.
pub fn end_last_members(tokens: &mut Vec<PpToken>, names: &Interner) -> bool {
    let (mut mended, mut holds_members) = (Vec::<PpToken>::with_capacity(tokens.len()), Vec::new());
    for token in tokens.iter() {
        if token.punct() == Some(Punct::LBrace) {
            holds_members.push(ends_in_record_head(&mended, names));
        } else if token.punct() == Some(Punct::RBrace) {
            let is_ended = matches!(
                mended.last().and_then(|last| last.punct()),
                Some(Punct::Semi | Punct::LBrace)
            );
            if holds_members.pop() == Some(true) && !is_ended {
                mended.push(PpToken { kind: PpTokenKind::Punct(Punct::Semi), ..*token });
            }
        }
        mended.push(*token);
    }
    std::mem::replace(tokens, mended).len() < tokens.len()
}

/// Whether the last tokens are `struct` or `union`, any attributes, and perhaps a tag.
fn ends_in_record_head(tokens: &[PpToken], names: &Interner) -> bool {
    let (mut depth, mut may_be_tag) = (0usize, true);
    for token in tokens.iter().rev() {
        let word = token
            .value
            .filter(|_| token.kind == PpTokenKind::Ident)
            .map(|name| names.resolve(name));
        match (token.punct(), word) {
            (Some(Punct::RParen), _) => depth += 1,
            (Some(Punct::LParen), _) if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            (_, Some("struct" | "union")) => return true,
            (_, Some("__attribute__" | "__attribute")) => {}
            (_, Some(_)) if may_be_tag => {}
            _ => return false,
        }
        may_be_tag = false;
    }
    false
}

/// Whether the error is about a tentative definition whose type is complete by the end of the file
/// (C17 6.9.2p2).
pub fn is_completed_later(
    error: &Diagnostic,
    ast: &Ast,
    tast: &Tast,
    types: &Types,
    names: &Interner,
) -> bool {
    let Some(name) = error
        .message
        .strip_prefix("storage size of '")
        .and_then(|it| it.strip_suffix("' isn't known"))
    else {
        return false;
    };
    let is_tentative = ast.top_level().iter().any(|&decl| {
        let rucc_ast::Decl::Var { declarators, .. } = ast[decl] else { return false };
        ast[declarators]
            .iter()
            .any(|it| it.init.is_none() && (it.span.lo..it.span.hi).contains(&error.span.lo))
    });
    let mut objects = tast
        .top_level()
        .iter()
        .map(|&decl| &tast[decl])
        .filter(|decl| decl.kind == DeclKind::Object);
    is_tentative
        && objects
            .any(|decl| decl.name == names.find(name) && rucc_types::is_complete(types, decl.ty))
}
