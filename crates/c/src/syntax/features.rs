//! The parts of the library's state that a program can see.
//!
//! What a program cannot see is not kept, so that it does not tell states apart.

use super::Unit;
use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub enum Feature {
    Aborting,
    Environment,
    Errno,
    PushingBack,
    Scanning,
    Seeding,
    Seeking,
    /// Asking why a stream has ended.
    StreamStatus,
    /// Looking at whether a write has succeeded.
    WriteResults,
}

/// For each feature, whether the user's code has it.
#[derive(Default)]
pub struct Uses(pub [OnceLock<bool>; Feature::ALL.len()]);

const WRITERS: &[&str] = &[
    "close", "fclose", "fflush", "fprintf", "fputc", "fputs", "fwrite", "printf", "putc",
    "putchar", "puts", "vfprintf", "vprintf", "write",
];

impl Feature {
    pub const ALL: [Feature; 9] = {
        use Feature::*;
        [
            Aborting,
            Environment,
            Errno,
            PushingBack,
            Scanning,
            Seeding,
            Seeking,
            StreamStatus,
            WriteResults,
        ]
    };

    pub fn is_in(self, unit: &Unit) -> bool {
        match self {
            Feature::Aborting => {
                !unit.is_x_file && (unit.mentions_any(&["abort", "raise"]) || unit.has_trap())
            }
            Feature::Environment => unit.mentions_any(&["getenv"]),
            Feature::Errno => unit.mentions_any(&["__errno_location", "__errno"]),
            Feature::Scanning => {
                unit.mentions_any(&["scanf", "fscanf", "sscanf", "vscanf", "vfscanf", "vsscanf"])
            }
            Feature::PushingBack => {
                unit.mentions_any(&["ungetc", "scanf", "fscanf", "vscanf", "vfscanf"])
            }
            Feature::Seeding => unit.mentions_any(&["srand", "srandom"]),
            Feature::Seeking => unit.mentions_any(&["fseek", "ftell", "rewind"]),
            Feature::StreamStatus => unit.mentions_any(&["feof", "ferror"]),
            Feature::WriteResults => unit.mentions_any(&["ferror"]) || unit.uses_result_of(WRITERS),
        }
    }
}
