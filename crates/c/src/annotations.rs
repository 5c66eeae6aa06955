//! Annotations in the text of a file: finding them, opening the comments that hold them, and
//! removing them.

use crate::{build::Options, reading::read_source};
use rustc_hash::FxHashSet;
use std::{
    ops::Range,
    path::{Path, PathBuf},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Comment,
    Word,
    Space,
    /// A literal, or one character of punctuation.
    Other,
}

/// Cuts C into pieces, well enough to tell code from comments and literals.
fn pieces(text: &[u8]) -> impl Iterator<Item = (Piece, Range<usize>)> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text[start..];
        // Up to the first `end` that no backslash precedes, on this line.
        let until = |end: u8| {
            let mut length = 1;
            while rest.get(length).is_some_and(|byte| *byte != end && *byte != b'\n') {
                length += match rest[length..] {
                    [b'\\', b'\r', b'\n', ..] => 3,
                    [b'\\', ..] => 2,
                    _ => 1,
                };
            }
            length
        };
        let (piece, length) = match rest {
            [] => return None,
            [b'/', b'*', inside @ ..] => (
                Piece::Comment,
                inside.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4),
            ),
            [b'/', b'/', ..] => (Piece::Comment, until(b'\n')),
            [quote @ (b'"' | b'\''), ..] => (Piece::Other, until(*quote) + 1),
            [first, ..] if is_in_word(first) => {
                (Piece::Word, rest.iter().take_while(|byte| is_in_word(byte)).count())
            }
            [first, ..] if first.is_ascii_whitespace() => (Piece::Space, 1),
            _ => (Piece::Other, 1),
        };
        let range = start..text.len().min(start + length);
        start = range.end;
        Some((piece, range))
    })
}

/// The comments of the form `/*~ [ ... ] */`.
fn annotating_comments(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    // One that only looks like it is meant as one is an error. One like `/*~~~ Title ~~~*/` is not.
    let is_annotation = |comment: &[u8]| {
        let inside = comment
            .strip_prefix(b"/*~")
            .and_then(|rest| rest.strip_suffix(b"*/"))
            .map(<[u8]>::trim_ascii);
        inside.is_some_and(|it| {
            it.starts_with(b"[")
                || it.starts_with(b"setup")
                || it.ends_with(b"]")
                || it.ends_with(b";")
        })
    };
    // Nearly no file has one, and this test is much the quicker.
    let text = if text.contains(&b'~') && String::from_utf8_lossy(text).contains("/*~") {
        text
    } else {
        &[]
    };
    pieces(text).map(|(_, range)| range).filter(move |range| is_annotation(&text[range.clone()]))
}

/// Makes those comments code. Everything stays where it is.
pub fn uncomment(mut text: Vec<u8>) -> Vec<u8> {
    for Range { start, end } in annotating_comments(&text).collect::<Vec<_>>() {
        if is_one_group(&text[start + 3..end - 2]) {
            text[start..start + 2].fill(b' ');
            text[end - 2..end].fill(b' ');
        } else {
            // Its text must not become part of the program. These brackets are reported where they
            // stand.
            text[start..end]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
            text[start..start + 3].copy_from_slice(b"~[)");
        }
    }
    text
}

/// Whether the text is a pair of square brackets with no directive between them, and nothing else.
fn is_one_group(text: &[u8]) -> bool {
    let code = pieces(text).filter(|(piece, _)| !matches!(piece, Piece::Comment | Piece::Space));
    let (code, mut depth): (Vec<_>, _) = (code.map(|(_, range)| &text[range]).collect(), 0);
    let last = code.iter().position(|word| {
        depth += i32::from(*word == b"[") - i32::from(*word == b"]");
        depth <= 0
    });
    code.first().is_some_and(|first| *first == b"[")
        && last == Some(code.len() - 1)
        && !code.contains(&&b"#"[..])
}

/// Whether the file is in Xr0's dialect.
pub fn is_x_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "x")
}

/// Whether a file has annotations, or a header beside it or in an `-I` folder that it includes.
pub fn are_in(sources: &[(PathBuf, Options)]) -> bool {
    let mut waiting = Vec::new();
    for (path, options) in sources {
        waiting
            .extend(options.preincludes.iter().chain([path]).map(|file| (file.clone(), options)));
    }
    let mut seen = FxHashSet::default();
    while let Some((path, options)) = waiting.pop() {
        if !path.canonicalize().is_ok_and(|real| seen.insert(real)) {
            continue;
        }
        let text = read_source(&path).unwrap_or_default();
        if is_x_file(&path) || annotating_comments(&text).next().is_some() {
            return true;
        }
        for header in String::from_utf8_lossy(&text).lines().filter_map(included) {
            let folders = path.parent().into_iter().chain(options.folders().map(PathBuf::as_path));
            let found =
                folders.map(|folder| folder.join(header)).find(|candidate| candidate.is_file());
            waiting.extend(found.map(|header| (header, options)));
        }
    }
    false
}

fn included(line: &str) -> Option<&str> {
    let directive = line.trim_start_matches('\u{feff}').trim_start().strip_prefix('#')?;
    directive.trim_start().strip_prefix("include")?.split(['"', '<', '>']).nth(1)
}

/// A replacement for a part of a text.
pub type Edit = (Range<usize>, String);

/// The text without `~ [ ... ]` and `axiom`, and with the edits that lie outside them. Lines keep
/// their numbers.
///
/// Fails with the line of an annotation that is not closed.
pub fn strip(text: &[u8], has_axioms: bool, mut edits: Vec<Edit>) -> Result<Vec<u8>, usize> {
    let code = pieces(text).filter(|(piece, _)| !matches!(piece, Piece::Comment | Piece::Space));
    let code: Vec<_> = code.map(|(_, range)| (&text[range.clone()], range)).collect();
    let lines_in = |range: Range<usize>| {
        text[range].iter().filter(|byte| b"\r\n".contains(byte)).map(|it| *it as char)
    };
    // For each open parenthesis, whether it follows `for` or `while`.
    let (mut open, mut is_after_loop_head) = (Vec::new(), false);
    let (mut index, mut before, mut braces) = (0, &b";"[..], 0);
    while let Some((word, range)) = code.get(index).cloned() {
        match (word, code.get(index + 1).map(|next| next.0)) {
            (b"~", Some(b"[")) => {
                let mut depth = 0;
                let length = code[index + 1..].iter().position(|(word, _)| {
                    depth += i32::from(*word == b"[") - i32::from(*word == b"]");
                    depth == 0
                });
                index += 1 + length
                    .ok_or_else(|| 1 + lines_in(0..range.start).filter(|it| *it == '\n').count())?;
                let whole = range.start..code[index].1.end;
                // An assertion may be all of a branch, or all that follows a label.
                let is_needed =
                    braces > 0 && !is_after_loop_head && !matches!(before, b";" | b"{" | b"}");
                edits.push((
                    whole.clone(),
                    is_needed.then_some(';').into_iter().chain(lines_in(whole)).collect(),
                ));
                before = b";";
            }
            (b"axiom", Some(_)) if has_axioms && braces == 0 && open.is_empty() => {
                edits.push((
                    range.start..range.end + usize::from(text[range.end] == b' '),
                    String::new(),
                ));
            }
            _ => {
                braces += i32::from(word == b"{") - i32::from(word == b"}");
                open.extend((word == b"(").then_some(matches!(before, b"for" | b"while")));
                is_after_loop_head = word == b")" && open.pop() == Some(true);
                before = word;
            }
        }
        index += 1;
    }
    edits.sort_by_key(|(range, _)| range.start);
    edits.dedup();
    let (mut plain, mut done) = (Vec::new(), 0);
    for (range, replacement) in edits {
        if range.start >= done {
            plain.extend_from_slice(&text[done..range.start]);
            while replacement.starts_with(['\r', '\n'])
                && plain.pop_if(|last| b" \t".contains(last)).is_some()
            {}
            plain.extend_from_slice(replacement.as_bytes());
            done = range.end;
        }
    }
    plain.extend_from_slice(&text[done..]);
    Ok(plain)
}
