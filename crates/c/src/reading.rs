//! Reads the text of a source, and bounds the memory that parsing it may take.
//!
//! An allocator can ask which source this thread is reading. A few lines of macros can expand to
//! any size, and the preprocessor has no limit of its own.

use rustix::process::{Resource, getrlimit};
use std::{
    cell::RefCell,
    io,
    path::{Path, PathBuf},
};

/// Twice what a source may use, since a list that grows has up to twice the room that it needs.
const MOST_RESERVED: i64 = 2 << 30;

const LARGEST_STACK: u64 = 512 << 20;

thread_local! {
    /// The file, and the bytes that have been reserved for it.
    static READING: RefCell<Option<(PathBuf, i64)>> = const { RefCell::new(None) };
}

/// The stack for a thread that reads or runs a program. It is hardly touched, but `ulimit -v` and
/// `-d` count all of it.
pub fn stack_size() -> usize {
    let limits = [Resource::As, Resource::Data]
        .into_iter()
        .filter_map(|resource| getrlimit(resource).current);
    limits.map(|bytes| bytes / 8).fold(LARGEST_STACK, u64::min) as usize
}

pub(crate) fn during<R>(path: &Path, work: impl FnOnce() -> R) -> R {
    READING.set(Some((path.to_owned(), 0)));
    let result = work();
    READING.set(None);
    result
}

/// Counts memory that this thread takes or gives back. Gives the source that it is reading, once
/// that has too much.
pub fn source_past_its_memory(bytes: i64) -> Option<PathBuf> {
    let count = |reading: &RefCell<Option<(PathBuf, i64)>>| {
        let is_past = |(_, reserved): &mut (PathBuf, i64)| {
            *reserved = reserved.saturating_add(bytes).max(0);
            *reserved > MOST_RESERVED
        };
        reading.try_borrow_mut().ok()?.take_if(is_past).map(|(path, _)| path)
    };
    READING.try_with(count).ok()?
}

/// A carriage return on its own ends a line too. It becomes a line feed, since only those are
/// counted.
pub fn read_source(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = std::fs::read(path)?;
    if text.contains(&b'\r') {
        for at in 0..text.len() {
            if text[at] == b'\r' && text.get(at + 1) != Some(&b'\n') {
                text[at] = b'\n';
            }
        }
    }
    // The lexer would wait for ever for the line that a last comment goes on to.
    if [&b"\\"[..], b"??/"].iter().any(|splice| text.trim_ascii_end().ends_with(splice)) {
        text.extend(b"\n\n");
    }
    Ok(text)
}
