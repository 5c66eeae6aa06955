//! Turns the annotations among preprocessed tokens into C. Every token keeps its place in the
//! user's file.
//!
//! | Annotation | Becomes |
//! |---|---|
//! | `T f(P) ~ [ A ]` | `static T f~(P) { A }`, at the unit's end, where all names are in view |
//! | `setup: S` | `if (__sketch_setup()) ; else S` |
//! | `~ [ E; ]` | `if (__sketch_assertion()) { E; } else ;` |
//! | `for (...) ~ [ I ] S` | `for (...) if (__sketch_invariant()) { I } else S` |
//! | `[A?B]`, `.malloc(N)`, `@P` | calls |

use super::{Annotation, group, nesting, spelling, tokens::outermost};
use rucc_base::Interner;
use rucc_diag::{Diagnostic, Span};
use rucc_lex::{PpToken, PpTokenKind, Punct, TokenFlags};

pub type Rewritten<T = ()> = Result<T, Box<Diagnostic>>;

const PUNCTUATION: [Punct; 8] = [
    Punct::LParen,
    Punct::RParen,
    Punct::LBrace,
    Punct::RBrace,
    Punct::Semi,
    Punct::Comma,
    Punct::Eq,
    Punct::Star,
];
const DEEPEST: isize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Code,
    Contract,
    /// An assertion or an invariant.
    Statement,
}

pub(super) struct Rewriter<'a> {
    pub names: &'a mut Interner,
    pub is_x_file: bool,
    pub output: Vec<PpToken>,
    pub sketches: Vec<PpToken>,
    pub annotations: Vec<Annotation>,
}

pub fn rewrite(
    tokens: &[PpToken],
    names: &mut Interner,
    is_x_file: bool,
) -> Rewritten<(Vec<PpToken>, Vec<Annotation>)> {
    let (tokens, end) = tokens
        .split_at(tokens.len() - usize::from(tokens.last().is_some_and(|last| last.is_eof())));
    let mut rewriter = Rewriter {
        names,
        is_x_file,
        output: Vec::new(),
        sketches: Vec::new(),
        annotations: Vec::new(),
    };
    rewriter.unit(tokens)?;
    Ok(([&rewriter.output, &rewriter.sketches, end].concat(), rewriter.annotations))
}

pub fn error<T>(at: &PpToken, message: &str) -> Rewritten<T> {
    Err(Diagnostic::error(message, at.span).into())
}

/// All of `~ [ ... ]`, if the tokens start with it.
pub fn annotation(tokens: &[PpToken]) -> Rewritten<Option<&[PpToken]>> {
    let [tilde, open, ..] = tokens else { return Ok(None) };
    if (tilde.punct(), open.punct()) != (Some(Punct::Tilde), Some(Punct::LBracket)) {
        return Ok(None);
    }
    let mut depth = 0;
    let is_too_deep = |token: &PpToken| {
        depth += nesting(token);
        depth > DEEPEST
    };
    match group(&tokens[1..]) {
        Some(brackets) if brackets.iter().any(is_too_deep) => {
            error(tilde, &format!("the annotation nests more than {DEEPEST} deep"))
        }
        Some(brackets @ [.., close]) if close.punct() == Some(Punct::RBracket) => {
            Ok(Some(&tokens[..=brackets.len()]))
        }
        _ => error(
            tilde,
            "a malformed annotation: expected `~ [ ... ]`, with brackets that match and nothing \
             after them",
        ),
    }
}

impl Rewriter<'_> {
    /// Empty for a literal that is not UTF-8, and beyond the end.
    pub fn word(&self, tokens: &[PpToken], index: usize) -> &str {
        tokens
            .get(index)
            .and_then(|token| str::from_utf8(spelling(self.names, token)).ok())
            .unwrap_or("")
    }

    /// Writes tokens that the source does not have. Spaces divide them.
    pub fn emit(&mut self, text: &str, span: Span) {
        for word in text.split(' ') {
            let (kind, value) = match PUNCTUATION.into_iter().find(|punct| punct.as_str() == word) {
                Some(punct) => (PpTokenKind::Punct(punct), None),
                None if word.starts_with(char::is_numeric) => {
                    (PpTokenKind::Number, Some(self.names.intern(word)))
                }
                None => (PpTokenKind::Ident, Some(self.names.intern(word))),
            };
            // The start of a line ends a `#pragma` before it.
            self.output.push(PpToken { kind, flags: TokenFlags::START_OF_LINE, value, span });
        }
    }

    pub fn statements(&mut self, tokens: &[PpToken], context: Context) -> Rewritten {
        // For each open parenthesis, whether it follows `for` or `while`.
        let (mut open, mut is_after_loop_head, mut index) = (Vec::new(), false, 0);
        while let Some(token) = tokens.get(index) {
            let (rest, before) = (&tokens[index..], self.word(tokens, index.wrapping_sub(1)));
            let is_invariant = std::mem::take(&mut is_after_loop_head);
            match token.punct() {
                Some(Punct::LParen) => open.push(matches!(before, "for" | "while")),
                Some(Punct::RParen) => is_after_loop_head = open.pop() == Some(true),
                _ => {}
            }
            let is_after_name = index > 0 && tokens[index - 1].kind == PpTokenKind::Ident;
            let may_be_member = matches!(before, "]" | "->" | ".")
                || (is_after_name && !matches!(before, "return" | "else"));
            index += if let Some(whole) = annotation(rest)? {
                // As a comment, it would leave the next statement to the branch.
                if !is_invariant
                    && !self.is_x_file
                    && context == Context::Code
                    && matches!(before, ")" | "else" | "do")
                {
                    return error(
                        token,
                        "an assertion in a comment cannot be all of a branch: add braces",
                    );
                }
                let marker = if is_invariant { "__sketch_invariant" } else { "__sketch_assertion" };
                self.emit(&format!("if ( {marker} ( ) ) {{"), token.span);
                self.statements(&whole[2..whole.len() - 1], Context::Statement)?;
                self.emit(
                    if is_invariant { "} else" } else { "} else ;" },
                    whole[whole.len() - 1].span,
                );
                whole.len()
            } else if context != Context::Code
                && !(may_be_member
                    && matches!(self.word(rest, 0), "." | "malloc" | "free" | "realloc"))
                && let Some(length) = self.special_form(rest, context)?
            {
                length
            } else {
                self.output.push(*token);
                1
            };
        }
        Ok(())
    }

    /// Rewrites what only annotations may hold, if the tokens start with that, and gives its
    /// length.
    fn special_form(&mut self, rest: &[PpToken], context: Context) -> Rewritten<Option<usize>> {
        let first = &rest[0];
        Ok(Some(match [0, 1, 2].map(|index| self.word(rest, index)) {
            ["setup", ":", _] if context != Context::Contract => {
                return error(first, "only a contract has a setup");
            }
            ["setup", ":", "if"] if self.is_x_file => {
                return error(
                    first,
                    "as in Xr0, a setup cannot start with a branch: write `if (...) setup: ...`",
                );
            }
            ["setup", ":", _] => {
                self.emit("if ( __sketch_setup ( ) ) ; else", first.span);
                2
            }
            ["goto", ..] => return error(first, "an annotation cannot hold a `goto`"),
            ["return" | "break" | "continue" | "case" | "default", ..]
                if context == Context::Statement =>
            {
                return error(first, "an assertion or an invariant cannot hold a jump");
            }
            ["realloc", "(", _] => {
                return error(
                    first,
                    "an annotation says `.malloc`, `memcpy` and `.free` for `realloc`",
                );
            }
            [".", _, "("] => 1 + self.operation(&rest[1..], first.span, context)?,
            ["malloc" | "free", "(", _] => self.operation(rest, first.span, context)?,
            ["$", ..] => {
                self.emit("__sketch_range ( 0 )", first.span);
                1
            }
            ["@", ..] => {
                let operand = &rest[1..=self.operand_length(&rest[1..])];
                self.emit("__sketch_is_on_heap (", first.span);
                self.statements(operand, context)?;
                self.emit(")", operand.last().unwrap_or(first).span);
                1 + operand.len()
            }
            ["[", ..] => return self.range(rest, context),
            _ => return Ok(None),
        }))
    }

    /// `malloc(N)` and its kin.
    fn operation(&mut self, rest: &[PpToken], start: Span, context: Context) -> Rewritten<usize> {
        let (name, arguments) = (self.word(rest, 0), group(&rest[1..]).unwrap_or(&rest[1..]));
        let has_sizeof = (0..arguments.len()).any(|index| self.word(arguments, index) == "sizeof");
        let call = match name {
            "malloc" | "clump" => {
                format!("__sketch_{name} ( {} ,", u8::from(self.is_x_file && !has_sizeof))
            }
            "free" | "any" | "string" => format!("__sketch_{name} ("),
            _ => {
                return error(
                    &rest[0],
                    &format!("there is no `.{name}`: expected malloc, free, clump, string or any"),
                );
            }
        };
        self.emit(&call, start);
        self.statements(&arguments[1..], context)?;
        Ok(1 + arguments.len())
    }

    /// `[A?B]`. The call's first argument has a bit for each bound that follows.
    fn range(&mut self, rest: &[PpToken], context: Context) -> Rewritten<Option<usize>> {
        let Some([open, inside @ .., close]) = group(rest) else { return Ok(None) };
        let Some(mark) = outermost(inside, Punct::Question)
            .filter(|_| outermost(inside, Punct::Colon).is_none())
        else {
            return Ok(None);
        };
        let [low, high] = [&inside[..mark], &inside[mark + 1..]];
        self.emit(
            &format!(
                "__sketch_range ( {}",
                u8::from(!low.is_empty()) + 2 * u8::from(!high.is_empty())
            ),
            open.span,
        );
        for bound in [low, high].into_iter().filter(|bound| !bound.is_empty()) {
            self.emit(", (", bound[0].span);
            self.statements(bound, context)?;
            self.emit(")", bound[bound.len() - 1].span);
        }
        self.emit(")", close.span);
        Ok(Some(inside.len() + 2))
    }

    /// How many of the tokens make up a unary expression.
    fn operand_length(&self, tokens: &[PpToken]) -> usize {
        let length_at =
            |index: usize| group(&tokens[index.min(tokens.len())..]).map_or(0, <[_]>::len);
        let mut length = (0..tokens.len())
            .take_while(|index| matches!(self.word(tokens, *index), "*" | "&"))
            .count();
        length += length_at(length);
        loop {
            match self.word(tokens, length) {
                "(" | "[" if length_at(length) > 0 => length += length_at(length),
                "." | "->" => length += 2,
                _ => return length.min(tokens.len()),
            }
        }
    }
}
