//! Shows a unit to a person: bodies and type declarations in one normal layout, and what its names
//! stand for.

mod context;
mod layout;
mod listing;
mod names;

use super::Unit;
use rucc_base::Interner;
use rucc_diag::{BytePos, Span};
use rucc_lex::TokenFlags;
use std::borrow::Cow;

/// A token as the user wrote it: macros are not expanded.
#[derive(Clone)]
struct Word<'a> {
    text: Cow<'a, str>,
    at: BytePos,
}

impl Word<'_> {
    fn is(&self, text: &str) -> bool {
        self.text == text
    }

    fn is_name(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '$')
    }

    /// How it changes the depth of brackets.
    fn nesting(&self) -> isize {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// The tokens of a text that starts at `start`, without its directives.
fn words(text: &[u8], start: BytePos) -> Vec<Word<'_>> {
    let options = rucc_lex::Options::for_dialect(rucc_session::Std::C17, true, false);
    let (tokens, _) = rucc_lex::tokenize(text, start, options, &mut Interner::new());
    let mut is_directive = false;
    let code = tokens.into_iter().filter(|token| !token.is_eof()).filter_map(|token| {
        let bytes = &text[(token.span.lo - start) as usize..(token.span.hi - start) as usize];
        if token.flags.has(TokenFlags::START_OF_LINE) {
            is_directive = bytes == b"#";
        }
        (!is_directive).then(|| Word { text: String::from_utf8_lossy(bytes), at: token.span.lo })
    });
    code.collect()
}

/// The position of the first word outside all brackets that `is_wanted` accepts.
fn find_outermost(words: &[Word], mut is_wanted: impl FnMut(&Word) -> bool) -> Option<usize> {
    let mut depth = 0;
    words.iter().position(|word| {
        let is_found = depth <= 0 && is_wanted(word);
        depth += word.nesting();
        is_found
    })
}

/// How many words the bracket that comes first takes up, with its contents.
fn group_length(words: &[Word]) -> usize {
    let mut depth = 0;
    let last = words.iter().position(|word| {
        depth += word.nesting();
        depth <= 0
    });
    last.map_or(words.len(), |last| last + 1)
}

impl Unit {
    fn words_in(&self, span: Span) -> Vec<Word<'_>> {
        let Some(source) = self.sources.lookup_file(span.lo).map(|file| self.sources.file(file))
        else {
            return Vec::new();
        };
        let rest = source.bytes().get((span.lo - source.start) as usize..).unwrap_or_default();
        words(&rest[..rest.len().min(span.hi.saturating_sub(span.lo) as usize)], span.lo)
    }
}
