//! Command lines that a POSIX shell reads back word for word.

use std::{
    ffi::OsStr,
    fmt,
    path::{Path, PathBuf},
};

/// How long a `hang` runs before it counts as one.
pub const HANG_SECONDS: u32 = 3;

#[derive(Clone, Default)]
pub struct Line(Vec<String>);

impl Line {
    pub fn with(mut self, word: impl AsRef<OsStr>) -> Line {
        let word = word.as_ref().to_string_lossy();
        // shlex would also quote `=` and `,`, which most of gcc's options have.
        let is_plain = word.starts_with('-')
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=,./".contains(c));
        let quoted = if is_plain {
            word.clone()
        } else {
            shlex::try_quote(&word).expect("arguments hold no NUL")
        };
        self.0.push(quoted.into_owned());
        self
    }

    pub fn with_all(self, words: impl IntoIterator<Item: AsRef<OsStr>>) -> Line {
        words.into_iter().fold(self, Line::with)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}

/// Runs each line if the one before it succeeds.
pub fn in_turn(lines: &[Line]) -> String {
    lines.iter().map(Line::to_string).collect::<Vec<_>>().join(" && ")
}

/// The path, spelled so that no tool takes it for an option or for a file of options.
pub fn operand(path: &Path) -> PathBuf {
    if path.to_string_lossy().starts_with(['-', '@']) {
        Path::new(".").join(path)
    } else {
        path.to_owned()
    }
}

/// What a `hang` is run under.
pub fn with_timeout() -> Line {
    Line::default().with_all(["timeout", "--verbose", &HANG_SECONDS.to_string()])
}
