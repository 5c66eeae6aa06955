//! Splits an expression into tokens.

use anyhow::{Context, Result, bail, ensure};

/// This also bounds how deep the parser and the evaluator recurse.
const MOST_TOKENS: usize = 1000;

/// Of two that start alike, the longer is first.
const PUNCTUATION: &[&str] = &[
    ">>>", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "->", "++", "--", "+", "-", "*", "/",
    "%", "&", "|", "^", "~", "!", "<", ">", "?", ":", ".", ",", "(", ")", "[", "]",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    Number(&'a str),
    Character(u32),
    Punctuation(&'static str),
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

/// Each token with its text.
pub fn split(text: &str) -> Result<Vec<(Token<'_>, &str)>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        ensure!(tokens.len() < MOST_TOKENS, "the expression has more than {MOST_TOKENS} tokens");
        let (token, length) = if rest
            .strip_prefix('.')
            .unwrap_or(rest)
            .starts_with(|digit: char| digit.is_ascii_digit())
        {
            let length = number_length(rest);
            (Token::Number(&rest[..length]), length)
        } else if is_in_word(first) {
            let length = rest.find(|character| !is_in_word(character)).unwrap_or(rest.len());
            (Token::Name(&rest[..length]), length)
        } else if first == '\'' {
            character(rest).context("a character is written like 'a' or '\\n'")?
        } else {
            match PUNCTUATION.iter().find(|known| rest.starts_with(**known)) {
                Some(&("++" | "--")) => bail!("an expression here cannot change a variable"),
                Some(known) => (Token::Punctuation(known), known.len()),
                None if first == '=' => {
                    bail!("an expression here cannot change a variable: compare with `==`")
                }
                None if first == '"' => {
                    bail!("strings cannot be written here: compare their characters")
                }
                None => bail!("unexpected `{}`", first.escape_debug()),
            }
        };
        tokens.push((token, &rest[..length]));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn number_length(text: &str) -> usize {
    let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    let is_part = |(at, character): &(usize, char)| match character {
        '+' | '-' => !is_hexadecimal && text[..*at].ends_with(['e', 'E']),
        _ => is_in_word(*character) || *character == '.',
    };
    text.char_indices().find(|each| !is_part(each)).map_or(text.len(), |(at, _)| at)
}

fn character(text: &str) -> Option<(Token<'static>, usize)> {
    let end = if text.starts_with(r"'\''") { 3 } else { 1 + text[1..].find('\'')? };
    let inside = &text[1..end];
    let code = match inside.strip_prefix('\\') {
        None => inside.parse::<char>().ok()?.into(),
        Some(escape) if let Some(digits) = escape.strip_prefix(['x', 'u']) => {
            u32::from_str_radix(digits, 16).ok()?
        }
        Some(escape) if let Ok(octal) = u32::from_str_radix(escape, 8) => octal,
        Some(escape) => b"\n\r\t\x07\x08\x0c\x0b\\'\""
            ["nrtabfv\\'\"".find(escape.parse::<char>().ok()?)?]
        .into(),
    };
    Some((Token::Character(code), end + 1))
}
