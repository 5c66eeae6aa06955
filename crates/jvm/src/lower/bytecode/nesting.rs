//! Gives a loop its own head where it is the first statement of another, so that a hang in it can
//! be told.
//!
//! Both loops then jump back to one instruction, just as the two arms of an `if` do in a single
//! loop. Only the source can tell these apart. Without it, the first part is taken for a loop if it
//! calls nothing.

use super::{Walk, jumps, moved};
use crate::{classes::callee, load::Origin};
use allpaths_frontend::Property;
use allpaths_machine::Definitions;
use std::{collections::BTreeMap, ops::RangeInclusive};

/// A word or a sign, and its line.
type Token<'a> = (&'a str, u32);

/// A loop that starts the body of another.
#[derive(Debug, PartialEq, Eq)]
struct InnerLoop {
    lines: RangeInclusive<u32>,
    /// Whether more code follows on its last line.
    shares_last_line: bool,
}

impl Walk<'_> {
    pub(super) fn find_inner_loops(&mut self) {
        let program = self.lowering.program;
        if self.lowering.origin != Origin::User || program.property != Property::Default {
            return;
        }
        let mut jumps_back = BTreeMap::<usize, Vec<usize>>::new();
        for (offset, opcode) in self.opcodes {
            for by in jumps(opcode).into_iter().filter(|by| *by <= 0) {
                jumps_back.entry(moved(*offset, by)).or_default().push(*offset);
            }
        }
        jumps_back.retain(|_, from| from.len() > 1);
        if jumps_back.is_empty() {
            return;
        }
        let path = program.file(self.lowering.builder.location().file);
        let has_source =
            !self.lines.is_empty() && path.extension().is_some_and(|extension| extension == "java");
        let source = if has_source { std::fs::read(path).ok() } else { None };
        let loops = source.map(|source| inner_loops(&tokens(&String::from_utf8_lossy(&source))));
        for (head, from) in jumps_back {
            let inner = &from[..from.len() - 1];
            let mut ends: Vec<usize> = match &loops {
                Some(loops) => {
                    loops.iter().filter_map(|found| self.last_jump_in(found, head, inner)).collect()
                }
                None => inner
                    .iter()
                    .copied()
                    .rfind(|end| !self.has_call(head..=*end))
                    .into_iter()
                    .collect(),
            };
            ends.sort_unstable();
            ends.dedup();
            self.inner_heads.insert(
                head,
                ends.into_iter().map(|end| (end, self.lowering.builder.label())).collect(),
            );
        }
    }

    fn has_call(&self, offsets: RangeInclusive<usize>) -> bool {
        self.opcodes
            .iter()
            .any(|(offset, opcode)| offsets.contains(offset) && callee(opcode).is_some())
    }

    fn last_jump_in(&self, found: &InnerLoop, head: usize, jumps: &[usize]) -> Option<usize> {
        let line = |offset| {
            self.lines
                .iter()
                .filter(|(start, _)| **start <= offset)
                .max()
                .map_or(0, |(_, line)| *line)
        };
        if !found.lines.contains(&line(head)) {
            return None;
        }
        let mut within =
            jumps.iter().copied().filter(|offset| found.lines.contains(&line(*offset)));
        let is_doubtful =
            |offset: &usize| found.shares_last_line && line(*offset) == *found.lines.end();
        within.clone().find(is_doubtful).or(within.next_back())
    }
}

/// Leaves out comments, and the contents of literals.
fn tokens(source: &str) -> Vec<Token<'_>> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let (mut tokens, mut rest, mut line) = (Vec::new(), source, 1);
    while let Some(first) = rest.chars().next() {
        let quote = ["\"\"\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote));
        let length = match quote {
            Some(quote) => literal_length(rest, quote),
            None if rest.starts_with("//") => rest.find(['\n', '\r']),
            None if rest.starts_with("/*") => rest[2..].find("*/").map(|end| end + 4),
            None if is_word(first) => rest.find(|c| !is_word(c)),
            None if rest.starts_with("\r\n") => Some(2),
            None => Some(first.len_utf8()),
        };
        let (text, after) = rest.split_at(length.unwrap_or(rest.len()));
        if !first.is_whitespace() && !text.starts_with("//") && !text.starts_with("/*") {
            tokens.push((text, line));
        }
        line += (text.matches(['\n', '\r']).count() - text.matches("\r\n").count()) as u32;
        rest = after;
    }
    tokens
}

fn literal_length(text: &str, quote: &str) -> Option<usize> {
    let mut at = quote.len();
    while !text.as_bytes().get(at..)?.starts_with(quote.as_bytes()) {
        at += if *text.as_bytes().get(at)? == b'\\' { 2 } else { 1 };
    }
    Some(at + quote.len())
}

fn inner_loops(tokens: &[Token<'_>]) -> Vec<InnerLoop> {
    let word = |at: usize| tokens.get(at).map_or("", |token| token.0);
    let inner_loop = |outer: usize| {
        // An outer loop that tests something first has its own head.
        let mut start = match (word(outer), word(outer + 2), word(outer + 3)) {
            ("do", ..) => outer + 1,
            ("while", "true", ")") => outer + 4,
            ("for", ..) => {
                let end = end_of(tokens, outer + 1)?;
                let tests_nothing = (outer..end).any(|at| word(at) == ";" && word(at + 1) == ";");
                tests_nothing.then_some(end + 1)?
            }
            _ => return None,
        };
        while word(start) == "{" || word(start + 1) == ":" {
            start += if word(start) == "{" { 1 } else { 2 };
        }
        let end = match (word(start), word(start + 2)) {
            // A condition and then a statement, or for `do` the other way round.
            ("while" | "do", _) | ("for", ";") => end_of(tokens, end_of(tokens, start + 1)? + 1)?,
            _ => return None,
        };
        let shares_last_line = tokens.get(end + 1).is_some_and(|next| next.1 == tokens[end].1);
        Some(InnerLoop { lines: tokens[start].1..=tokens[end].1, shares_last_line })
    };
    (0..tokens.len()).filter_map(inner_loop).collect()
}

/// The last token of the group in parentheses, or of the statement, that starts at `start`.
fn end_of(tokens: &[Token<'_>], start: usize) -> Option<usize> {
    let (mut depth, is_group) = (0, tokens.get(start)?.0 == "(");
    (start..tokens.len()).find(|&at| {
        let word = tokens[at].0;
        depth += i32::from(matches!(word, "(" | "{")) - i32::from(matches!(word, ")" | "}"));
        let goes_on =
            tokens.get(at + 1).is_some_and(|next| matches!(next.0, "else" | "catch" | "finally"));
        depth == 0 && (is_group || (matches!(word, ";" | "}") && !goes_on))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_loop_that_starts_the_body_of_an_untested_one_is_found() {
        let source = "while (true) { // do { do
            next: while (f(\"}\")) {
                g('}');
            }
            do { do x++; while (x < 3); } while (x < 9);
            while (y) { while (z) {} }
            for (;;) { if (z) { while (z) {} } }
        }";
        let found = [(2..=4, false), (5..=5, true)]
            .map(|(lines, shares_last_line)| InnerLoop { lines, shares_last_line });
        assert_eq!(inner_loops(&tokens(source)), found);
    }
}
