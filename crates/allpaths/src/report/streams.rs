//! Standard output and standard error, either of which may be closed.

use super::text;
use anyhow::{Context, Result};
use std::io::Write;

const LONGEST_LINE: usize = 2000;

/// A closed pipe is no error: the exit status still carries the verdict.
pub fn print(text: &[u8]) -> Result<()> {
    match std::io::stdout().write_all(text).and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        printed => printed.context("cannot write to standard output"),
    }
}

/// Writes to standard error. A message may quote a line of the input, of any length.
pub fn tell(message: &str) {
    for line in message.lines() {
        let (shown, rest) = line.split_at(line.floor_char_boundary(LONGEST_LINE));
        let _ = writeln!(
            std::io::stderr(),
            "{}{}",
            text::printable(shown),
            if rest.is_empty() { "" } else { "..." }
        );
    }
}
