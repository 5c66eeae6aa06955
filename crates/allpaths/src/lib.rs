//! Proves a C or Java program safe, or finds inputs that break it, as `allpaths verify` does.
//!
//! ```
//! use allpaths::{Verdict, Verification};
//!
//! # let folder = tempfile::tempdir()?;
//! # let file = folder.path().join("average.c");
//! std::fs::write(&file, "int average(int a, int b) { return (a + b) / 2; }")?;
//! let report = Verification::new([&file]).entry("average").run()?;
//! let Verdict::Violation(found) = report.verdict() else { panic!("{report}") };
//! assert_eq!((found.kind.as_str(), found.line), ("overflow", 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod api;
mod cbmc;
mod checks;
mod cli;
mod compiler;
mod debug;
mod emit;
mod exhaustion;
mod export;
mod functions;
#[doc(hidden)]
pub mod fuzzing;
mod import;
mod inputs;
mod java_build;
mod limits;
mod load;
mod manual;
mod merge;
mod outcome;
mod property;
mod reduce;
mod report;
mod request;
mod run;
mod save;
mod solver;
mod streams;
mod strip;
mod task;
mod template;
mod threads;
mod trace;
mod verification;
mod verify;
mod witness;

pub use api::{Error, Report, Verdict, Verification, Violation};
#[doc(hidden)]
pub use {
    cli::command_line,
    exhaustion::{out_of_memory, set_memory_aside},
};

/// The exit status for bad usage or input.
const BAD_INPUT: u8 = 2;
const VERSION: &str = env!("CARGO_PKG_VERSION");
