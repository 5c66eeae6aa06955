//! The parts of the library's state that a program can see.
//!
//! What a program cannot see is not kept, so that it does not tell states apart.

use super::Unit;
use crate::library::OPENERS;
use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub enum Feature {
    Aborting,
    /// Adding to a variable in a loop that calls `getopt`.
    CountingOptions,
    Descriptors,
    /// Getting strings from the system.
    Environment,
    Errno,
    ErrorCount,
    MemoryStreams,
    PushingBack,
    /// Coming back to what a file holds, or asking how much that is.
    Revisiting,
    Scanning,
    Seeding,
    Selecting,
    /// Asking why a stream has ended.
    StreamStatus,
    /// Looking at whether a write has succeeded.
    WriteResults,
}

/// For each feature, whether the user's code has it.
#[derive(Default)]
pub struct Uses(pub [OnceLock<bool>; Feature::ALL.len()]);

const WRITERS: &[&str] = &[
    "close",
    "dprintf",
    "fclose",
    "fflush",
    "fprintf",
    "fputc",
    "fputs",
    "fputwc",
    "fputws",
    "fwprintf",
    "fwrite",
    "printf",
    "putc",
    "putchar",
    "puts",
    "putwc",
    "putwchar",
    "pwrite",
    "send",
    "sendto",
    "vdprintf",
    "vfprintf",
    "vfwprintf",
    "vprintf",
    "vwprintf",
    "wprintf",
    "write",
    "writev",
];

const REVISITERS: &[&str] = &[
    "fgetpos", "fseek", "fseeko", "fsetpos", "fstat", "ftell", "ftello", "lseek", "mmap", "pread",
    "pwrite", "rename", "rewind",
];

impl Feature {
    pub const ALL: [Feature; 14] = {
        use Feature::*;
        [
            Aborting,
            CountingOptions,
            Descriptors,
            Environment,
            Errno,
            ErrorCount,
            MemoryStreams,
            PushingBack,
            Revisiting,
            Scanning,
            Seeding,
            Selecting,
            StreamStatus,
            WriteResults,
        ]
    };

    pub fn is_in(self, unit: &Unit) -> bool {
        match self {
            Feature::Aborting => {
                !unit.is_x_file && (unit.mentions_any(&["abort", "raise"]) || unit.has_trap())
            }
            Feature::CountingOptions => {
                unit.counts_in_loops_that_call(&["getopt", "getopt_long", "getopt_long_only"])
            }
            Feature::Descriptors => {
                unit.mentions_function(OPENERS)
                    || unit.mentions_function(&["close", "dirfd", "fdopen", "fileno"])
            }
            Feature::Environment => {
                unit.mentions_function(&["getenv", "readdir", "secure_getenv", "ttyname"])
            }
            Feature::ErrorCount => unit.mentions_any(&["error_message_count"]),
            Feature::MemoryStreams => unit.mentions_any(&["fmemopen", "open_memstream"]),
            Feature::Revisiting => unit.mentions_function(REVISITERS) || unit.may_reopen_files(),
            Feature::Errno => unit.mentions_any(&["__errno_location", "__errno"]),
            Feature::Scanning => {
                unit.mentions_any(&["scanf", "fscanf", "sscanf", "vscanf", "vfscanf", "vsscanf"])
            }
            Feature::PushingBack => {
                unit.mentions_any(&["ungetc", "scanf", "fscanf", "vscanf", "vfscanf"])
            }
            Feature::Seeding => unit.mentions_any(&["srand", "srandom"]),
            Feature::Selecting => unit.mentions_any(&["select"]),
            Feature::StreamStatus => unit.mentions_function(&["feof", "ferror"]),
            Feature::WriteResults => {
                unit.mentions_function(&["ferror"]) || unit.uses_result_of(WRITERS)
            }
        }
    }
}
