//! States, memory, the one `step()`, and the searches built on it. It knows no source language.
//!
//! A front end implements [`Language`], and [`verify`] follows every path of its program to a
//! [`Report`].
//!
//! Internal to allpaths: nothing here is a stable API.

mod assumption;
mod checks;
mod conduct;
mod floats;
mod hangs;
mod invariants;
mod joining;
mod language;
mod machine;
mod matching;
mod memory;
mod outline;
mod program;
mod replay;
mod report;
mod rules;
mod search;
mod sketch;
mod state;
mod stop;
mod work;

pub use allpaths_smt::ExternalSolver;
pub use assumption::Assumption;
pub use checks::{Checks, KnownFinding, ViolationKind};
pub use conduct::{Conduct, Contact};
pub use language::{Effect, InputError, Language, Placement};
pub use machine::{Given, Input, Machine, Oracle, Pause};
pub use matching::{Fingerprint, Fingerprinter};
pub use memory::{Blank, Heap, Object, Region, Storage, Window};
pub use outline::{Defined, Dialect, ListedLine, Outline, Phase, StaticVariable};
pub use program::{Loaded, Program, Site};
pub use replay::{Tape, run_concretely};
pub use report::*;
pub use rules::{Leaks, Property, Rules};
pub use search::{Board, Control, Options, Role, Technique, digest_sources, verify};
pub use sketch::{Comparison, Difference, Fit, Hop, Mismatch, Route, Unlike};
pub use state::{Frame, History, Stack, State};
pub use stop::{Access, Detail, Fault, Reason, Step, Stop, Violation};
use work::Work;
