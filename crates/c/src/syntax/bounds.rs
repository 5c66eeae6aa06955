//! Refuses input that would exhaust the stack or never end, before the parser sees it.

use crate::reading::stack_size;
use rucc_base::Symbol;
use rucc_diag::{Diagnostic, SourceBytes};
use rucc_lex::{PpToken, PpTokenKind, Punct};
use rucc_session::FileSystem;
use rustc_hash::FxHashMap;
use std::{
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

const LONGEST_CHAIN: usize = 50_000;
/// The most stack that any pass takes for a token of a chain, in a build without optimisation.
const STACK_FOR_A_TOKEN: usize = 10_000;
const MOST_INCLUSIONS: u32 = 10_000;
const DEEPEST_CONDITIONAL: usize = 10_000;

/// A limit on depth does not stop a file that includes itself twice. A header with a guard is
/// opened and then skipped, so this never refuses one.
#[derive(Debug)]
pub struct Counted<'f> {
    files: &'f dyn FileSystem,
    openings: Mutex<FxHashMap<PathBuf, u32>>,
}

impl<'f> Counted<'f> {
    pub fn new(files: &'f dyn FileSystem) -> Self {
        Counted { files, openings: Mutex::default() }
    }
}

impl FileSystem for Counted<'_> {
    fn read(&self, path: &Path) -> io::Result<SourceBytes> {
        let text = self.files.read(path)?;
        let mut openings = self.openings.lock().unwrap_or_else(PoisonError::into_inner);
        // By its last part, since `./a.h` can include `././a.h`.
        let count = openings.entry(path.file_name().unwrap_or_default().into()).or_default();
        *count += 1;
        if *count > MOST_INCLUSIONS {
            return Ok(refusal(
                0,
                format!("this file is included more than {MOST_INCLUSIONS} times"),
            ));
        }
        let too_deep =
            |line| refusal(line, format!("`#if` is nested more than {DEEPEST_CONDITIONAL} deep"));
        Ok(first_too_deep(text.as_slice()).map_or(text, too_deep))
    }

    fn identity(&self, path: &Path) -> PathBuf {
        self.files.identity(path)
    }
}

/// A file that holds only this error, after that many lines.
fn refusal(lines: usize, message: String) -> SourceBytes {
    SourceBytes::new(format!("{}#error {message}\n", "\n".repeat(lines)))
}

/// The index of the line whose `#if` is past the limit. Among a macro's arguments, each one has
/// them all read again.
fn first_too_deep(text: &[u8]) -> Option<usize> {
    if text.len() < DEEPEST_CONDITIONAL * "#if 1\n".len() {
        return None;
    }
    let mut depth = 0usize;
    text.split(|byte| *byte == b'\n').position(|line| {
        let directive =
            line.trim_ascii_start().strip_prefix(b"#").unwrap_or_default().trim_ascii_start();
        depth += usize::from(directive.starts_with(b"if"));
        depth = depth.saturating_sub(directive.starts_with(b"endif").into());
        depth > DEEPEST_CONDITIONAL
    })
}

/// What lies between two brackets. Each number bounds the depth of a syntax tree.
#[derive(Default)]
struct Level {
    is_in_braces: bool,
    /// The tokens of the unfinished statement or list item, and the deepest brackets in it.
    chain: usize,
    inner: usize,
    /// The items before it. They are operands of commas if a semicolon follows, and else an
    /// initialiser's, side by side.
    items: usize,
    deepest: usize,
}

/// Brackets are not the only way to nest: `a + b + ...`, `!!...` and `else if` do too, and every
/// pass recurses on them.
pub fn check_chains(tokens: &[PpToken], else_word: Option<Symbol>) -> Result<(), Diagnostic> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let longest = LONGEST_CHAIN.min(stack_size() / STACK_FOR_A_TOKEN);
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).unwrap_or(token);
        let is_else_next = next.kind == PpTokenKind::Ident && next.value == else_word;
        let mut ends_chain = false;
        match token.kind {
            PpTokenKind::StringLit => continue,
            PpTokenKind::Punct(open @ (Punct::LParen | Punct::LBracket | Punct::LBrace)) => {
                let inner = Level { is_in_braces: open == Punct::LBrace, ..Level::default() };
                outer.push(std::mem::replace(&mut level, inner));
                continue;
            }
            PpTokenKind::Punct(close @ (Punct::RParen | Punct::RBracket | Punct::RBrace)) => {
                let closed = std::mem::replace(&mut level, outer.pop().unwrap_or_default());
                level.inner = level.inner.max(closed.deepest);
                let starts_statement =
                    matches!(next.kind, PpTokenKind::Ident | PpTokenKind::Punct(Punct::LBrace));
                ends_chain = close == Punct::RBrace && starts_statement && !is_else_next;
            }
            PpTokenKind::Punct(Punct::Comma) if level.is_in_braces => {
                level.items += level.chain + 1;
                ends_chain = true;
            }
            PpTokenKind::Punct(Punct::Semi) => {
                level.chain += std::mem::take(&mut level.items);
                ends_chain = !is_else_next;
            }
            _ => {}
        }
        level.chain += 1;
        level.deepest = level.deepest.max(level.chain + level.inner);
        if level.deepest > longest {
            let message =
                format!("an expression or a statement is a chain of more than {longest} tokens");
            return Err(Diagnostic::error(message, token.span));
        } else if ends_chain {
            (level.chain, level.inner) = (0, 0);
        }
    }
    Ok(())
}
