//! The library's state that is not in its C files, and which of its state a program can see at all.
//!
//! What a program cannot see is not kept, so that it does not tell states apart.

use crate::{
    link::{Global, Linker},
    program::Program,
    start::List,
    syntax::Unit,
    tree::{Draft, Expr, Node, Repr},
};
use allpaths_ir::{BinaryOp, CompareOp, Value};
use allpaths_machine::{Machine, Step};
use std::sync::OnceLock;

/// A global of a pointer's size, which starts as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// The function that `exit` calls, once `atexit` has been used.
    ExitHook,
    /// The one that it calls last, once a stream has been given a buffer.
    FlushHook,
    /// Whether the environment has failed, as when `malloc` gave null. That excuses `abort`.
    HasFailed,
    /// Whether a file has given an answer that may contradict its earlier ones.
    HasGuessed,
    /// Whether a standard stream has been closed.
    HasClosedStream,
    /// Whether a handler for a signal has been installed.
    HasHandler,
    /// Whether the path is one of those beyond the bounds that `--entry` chose.
    IsBeyondBounds,
    /// What the function that is verified against its contract was given for this parameter.
    Argument(usize),
    /// `argv` or `envp`, and the offset of its null pointer.
    Vector(List),
    End(List),
    /// The summary of its later strings: their text, and whether the path has used it.
    Text(List),
    IsSummarised(List),
}

impl Word {
    pub fn get(self, program: &Program, machine: &mut Machine) -> Step<Value> {
        let id = program.linker.global(Global::Word(self));
        machine.load(machine.pointer_to(id), machine.rules.pointer_width)
    }

    /// Whether it is not 0, which may fork the path.
    pub fn is_raised(self, program: &Program, machine: &mut Machine) -> Step<bool> {
        if !program.linker.globals.contains(&Global::Word(self)) {
            return Ok(false);
        }
        let value = self.get(program, machine)?;
        machine.holds(CompareOp::Ne, value, Value::int(value.width(), 0))
    }

    pub fn set(self, program: &Program, machine: &mut Machine, value: Value) -> Step<()> {
        let id = program.linker.global(Global::Word(self));
        machine.store(machine.pointer_to(id), value)
    }
}

impl Draft<'_> {
    pub fn address_of_word(&mut self, word: Word) -> Expr {
        Node::Global(self.linker.global(Global::Word(word)), 0).of(self.pointer())
    }

    /// Records a failure of the environment if the condition holds, without a fork.
    pub(super) fn note_failure(&mut self, has_failed: Expr) -> Expr {
        if !self.linker.reports_aborts() {
            return has_failed.convert(Repr::Void);
        }
        self.raise_word(Word::HasFailed, has_failed)
    }

    /// Sets the word to 1 if the condition holds, without a fork.
    pub(super) fn raise_word(&mut self, word: Word, condition: Expr) -> Expr {
        let (word, size) = (self.address_of_word(word), self.size());
        word.clone().store(condition.convert(size).binary(BinaryOp::Or, word.load(size)))
    }
}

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
pub struct Uses([OnceLock<bool>; Feature::ALL.len()]);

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

    fn is_in(self, unit: &Unit) -> bool {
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

impl Linker {
    pub fn uses(&self, feature: Feature) -> bool {
        *self.uses.0[feature as usize]
            .get_or_init(|| self.user_units().any(|unit| feature.is_in(unit)))
    }

    /// Names what a variable of the library's C holds, if one function of this program could leave
    /// something there that another depends on. The others start from a value that allows all that
    /// a later one would.
    pub fn lasting_state(&self, variable: &str) -> Option<&'static str> {
        let shows_status = self.uses(Feature::StreamStatus);
        match variable {
            "standard_input" => {
                (shows_status || self.uses(Feature::PushingBack)).then_some("the state of `stdin`")
            }
            "standard_output" | "standard_error" => {
                shows_status.then_some("the state of an output stream")
            }
            "seeding" => self.uses(Feature::Seeding).then_some("the state of `rand`"),
            "stdin"
            | "stdout"
            | "stderr"
            | "has_buffers"
            | "has_low_descriptors"
            | "ended_descriptor"
            | "last_clock" => None,
            "variables" | "variable_count" | "classes" | "table" | "to_lower" | "to_upper" => None,
            _ => Some("the C library's own state, such as that of `strtok`"),
        }
    }

    pub(super) fn reports_aborts(&self) -> bool {
        self.policy.checks_all && self.uses(Feature::Aborting)
    }

    /// A call through a contract could move a stream unseen.
    pub fn follows_positions(&self) -> bool {
        self.policy.checks_all && self.contracts.is_empty() && self.uses(Feature::Seeking)
    }

    pub fn reads_errno(&self) -> bool {
        self.uses(Feature::Errno)
    }
}
