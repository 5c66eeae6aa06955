//! Standard output and standard error, either of which may be closed.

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
            printable(shown),
            if rest.is_empty() { "" } else { "..." }
        );
    }
}

/// Text from the program must not move the cursor, or forge a verdict on a line of its own.
pub fn printable(line: &str) -> String {
    let shown = |c: char| {
        if c.is_control() && c != '\t' { c.escape_default().to_string() } else { c.to_string() }
    };
    line.chars().map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_shown_and_not_obeyed() {
        assert_eq!(printable("é\x1b[2J\nSAFE"), "é\\u{1b}[2J\\nSAFE");
    }
}
