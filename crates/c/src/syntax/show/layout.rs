//! Spaces tokens in one way whatever the source did, and puts the operand of unary `&` and `*` in
//! parentheses.

use super::{Word, find_outermost, group_length};
use crate::syntax::Unit;

const TYPE_WORDS: &[&str] = &[
    "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool",
    "bool", "struct", "union", "enum", "const", "volatile",
];
/// Keywords that an operand follows.
const LEADING_WORDS: &[&str] =
    &["if", "while", "for", "switch", "return", "case", "else", "do", "goto"];
const PREFIXES: &[&str] = &["&", "*", "+", "-", "!", "~", "@", "++", "--", "&&"];

impl Unit {
    /// An expression, or a statement without those inside it.
    pub(super) fn lay_out(&self, words: &[Word]) -> String {
        let mut text = String::new();
        // Whether an operand has just ended, and whether the next word follows without a space.
        let (mut is_after_operand, mut is_glued) = (false, true);
        let mut rest = words;
        while let Some(word) = rest.first() {
            let (mut piece, mut length) = (word.text.to_string(), 1);
            let mut is_spaced = !is_glued;
            (is_glued, is_after_operand) = match &*word.text {
                "(" if self.starts_type(rest) => {
                    length = group_length(rest);
                    piece = self.lay_out_declaration(&rest[..length]);
                    is_spaced &= !is_after_operand;
                    (false, is_after_operand)
                }
                "~" if rest.get(1).is_some_and(|next| next.is("[")) => {
                    length += group_length(&rest[1..]);
                    piece = format!(
                        "~ [ {} ]",
                        self.lay_out(rest.get(2..length - 1).unwrap_or_default())
                    );
                    (false, false)
                }
                "[" if let Some([low, high]) = range_bounds(rest) => {
                    length = group_length(rest);
                    piece = format!("[{}?{}]", self.lay_out(low), self.lay_out(high));
                    (false, true)
                }
                "(" | "[" | "." | "->" => {
                    is_spaced &= !is_after_operand;
                    (true, false)
                }
                ")" | "]" | "," | ";" => {
                    is_spaced = false;
                    (false, word.nesting() < 0)
                }
                "++" | "--" if is_after_operand => {
                    is_spaced = false;
                    (false, true)
                }
                "&" | "*" if !is_after_operand => {
                    length += self.operand_length(&rest[1..]);
                    let operand = &rest[1..length];
                    piece += &match operand.first() {
                        Some(first) if !first.is("(") || group_length(operand) < operand.len() => {
                            format!("({})", self.lay_out(operand))
                        }
                        _ => self.lay_out(operand),
                    };
                    (false, true)
                }
                prefix if !is_after_operand && PREFIXES.contains(&prefix) => (true, false),
                "sizeof" => (false, rest.get(1).is_some_and(|next| next.is("("))),
                ":" => {
                    is_spaced = rest.len() > 1;
                    (false, false)
                }
                other => {
                    let is_operator = other.bytes().all(|byte| b"+-*/%&|^<>=!?{".contains(&byte));
                    (false, !is_operator && !LEADING_WORDS.contains(&other))
                }
            };
            text.extend(is_spaced.then_some(' '));
            text += &piece;
            rest = &rest[length..];
        }
        text
    }

    /// A declaration of one name, or a type.
    pub(super) fn lay_out_declaration(&self, words: &[Word]) -> String {
        let (declarator, initialiser) =
            words.split_at(find_outermost(words, |word| word.is("=")).unwrap_or(words.len()));
        let mut text = String::new();
        for (index, word) in declarator.iter().enumerate() {
            let is_glued = index.checked_sub(1).is_none_or(|previous| {
                match (&*words[previous].text, &*word.text) {
                    ("(" | "[", _) | (_, ")" | "]" | "[" | "," | ";") | ("*", "*") => true,
                    ("*", _) if previous > 0 && words[previous - 1].is("(") => true,
                    (_, "(") => !words.get(index + 1).is_some_and(|next| next.is("*")),
                    _ => false,
                }
            });
            text.extend((!is_glued).then_some(' '));
            text += &word.text;
        }
        if initialiser.is_empty() { text } else { format!("{text} {}", self.lay_out(initialiser)) }
    }

    /// Whether the words start with a type in parentheses, and not with the head of a `for`.
    fn starts_type(&self, words: &[Word]) -> bool {
        let is_type = |word: &Word| {
            TYPE_WORDS.contains(&&*word.text) || self.alias_named(&word.text).is_some()
        };
        words[0].is("(")
            && words.get(1).is_some_and(is_type)
            && !words[..group_length(words)].iter().any(|word| word.is(";"))
    }

    /// How many of the words make up a cast expression (C17 6.5.4).
    fn operand_length(&self, words: &[Word]) -> usize {
        let mut length = 0;
        while let Some(word) = words.get(length) {
            let is_prefix = PREFIXES.contains(&&*word.text) || self.starts_type(&words[length..]);
            if word.nesting() < 0 || word.is(",") {
                return length;
            }
            length += group_length(&words[length..]);
            if !is_prefix {
                break;
            }
        }
        while let Some(word) = words.get(length) {
            length += match &*word.text {
                "(" | "[" => group_length(&words[length..]),
                "." | "->" => 2,
                "++" | "--" => 1,
                _ => break,
            };
        }
        length.min(words.len())
    }
}

/// The two sides of an annotation's `[A?B]`, if the words start with one.
fn range_bounds<'a>(words: &'a [Word<'a>]) -> Option<[&'a [Word<'a>]; 2]> {
    let inside = words.get(1..group_length(words) - 1)?;
    let mark = find_outermost(inside, |word| word.is("?"))?;
    find_outermost(inside, |word| word.is(":"))
        .is_none()
        .then(|| [&inside[..mark], &inside[mark + 1..]])
}
