//! Finds brackets and names among preprocessed tokens, which no parser has seen yet.

use rucc_base::Interner;
use rucc_lex::{PpToken, PpTokenKind, Punct};

pub const ATTRIBUTES: &[&str] = &["__attribute__", "__attribute", "__asm__", "asm"];

pub fn nesting(token: &PpToken) -> isize {
    match token.punct() {
        Some(Punct::LParen | Punct::LBracket | Punct::LBrace) => 1,
        Some(Punct::RParen | Punct::RBracket | Punct::RBrace) => -1,
        _ => 0,
    }
}

/// The bracket that the tokens start with, up to the one that closes it.
pub fn group(tokens: &[PpToken]) -> Option<&[PpToken]> {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += nesting(token);
        depth <= 0
    })?;
    Some(&tokens[..=last])
}

/// The position of the first such punctuator outside all brackets.
pub fn outermost(tokens: &[PpToken], wanted: Punct) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().position(|token| {
        depth += nesting(token);
        depth == 0 && token.punct() == Some(wanted)
    })
}

pub fn spelling<'a>(names: &'a Interner, token: &PpToken) -> &'a [u8] {
    match (token.punct(), token.value) {
        (Some(punct), _) => punct.as_str().as_bytes(),
        (_, Some(symbol)) => names.resolve_bytes(symbol),
        _ => b"",
    }
}

pub fn word<'a>(names: &'a Interner, token: &PpToken) -> &'a str {
    str::from_utf8(spelling(names, token)).unwrap_or("")
}

/// Where the name is among the tokens that come before a function's body.
pub fn declared_name(names: &Interner, head: &[PpToken]) -> Option<usize> {
    let word = |index: usize| {
        head.get(index).and_then(|token| str::from_utf8(spelling(names, token)).ok()).unwrap_or("")
    };
    let mut index = 0;
    while let Some(token) = head.get(index) {
        if ATTRIBUTES.contains(&word(index)) || word(index).contains("typeof") {
            index += group(&head[index + 1..]).map_or(0, <[_]>::len);
        } else if token.kind == PpTokenKind::Ident
            && word(index + 1) == "("
            && word(index + 2) != "*"
        {
            return Some(index);
        }
        index += 1;
    }
    None
}
