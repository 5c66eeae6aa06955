//! What a verification found. Plain data that no longer needs the program.

use crate::{Assumption, Detail, Given, Machine, Reason, Site, ViolationKind};
use allpaths_ir::{InputSource, Location, Scalar};
use std::{fmt, path::PathBuf};

#[derive(Clone, Debug)]
pub struct Report {
    pub verdict: Verdict,
    pub statistics: Statistics,
    /// The loops at which paths were closed.
    pub loops: Vec<ClosedLoop>,
    pub assumptions: Vec<Assumption>,
    pub notes: Vec<Note>,
    /// Given by a shard.
    pub part: Option<Part>,
    /// Given if the options ask for it.
    pub survey: Option<Survey>,
}

/// Something that the verdict does not cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub topic: Topic,
    /// That of an accepted finding, or of a check that is off.
    pub kind: Option<String>,
    pub message: String,
    pub position: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// A finding that a path has met, and that the user has accepted.
    Accepted,
    /// A kind of violation that the user has switched off, or assertions that the build has
    /// removed.
    Unchecked,
    /// An assertion that no run reaches, or an assumption that none gets past.
    Unreached,
}

/// Where the searches have been.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub coverage: Vec<FileCoverage>,
    pub places: Vec<Position>,
    /// Those of the plain search, in the order that they split off. The first is the root.
    pub paths: Vec<PathRecord>,
    pub paths_left_out: u64,
}

/// `parent` is an index into [`Survey::paths`], and the other numbers into [`Survey::places`].
#[derive(Clone, Copy, Debug, Default)]
pub struct PathRecord {
    pub parent: u32,
    pub split_at: u32,
    pub resumed_at: u32,
    pub ending: Ending,
    /// Means nothing if the path is open or has exited.
    pub ended_at: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ending {
    #[default]
    Open,
    Exit,
    Infeasible,
    /// At a state that was seen before.
    Closed,
    Violation,
    Abandoned,
}

/// What the shards of one search must agree on.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// A digest of the program's text.
    pub sources: u64,
    /// A digest of the paths that were shared out. `None` if this shard has answered for all of
    /// them.
    pub frontier: Option<u64>,
    /// Whether none of its paths got past the assumptions.
    pub is_vacuous: bool,
}

impl Report {
    /// For a verification that stopped before it learnt anything.
    pub fn unknown(reason: Reason) -> Report {
        let undecided =
            Undecided { gaps: vec![Gap { reason, position: None }], ..Undecided::default() };
        let verdict = Verdict::Unknown(undecided);
        Report {
            verdict,
            statistics: Statistics::default(),
            loops: Vec::new(),
            assumptions: Vec::new(),
            notes: Vec::new(),
            part: None,
            survey: None,
        }
    }

    /// Adds what another part of the same search has counted and assumed. Leaves the verdict.
    pub fn absorb(&mut self, other: &Report) {
        self.statistics.paths += other.statistics.paths;
        self.statistics.steps += other.statistics.steps;
        self.statistics.states = self.statistics.states.max(other.statistics.states);
        for assumption in &other.assumptions {
            if !self.assumptions.contains(assumption) {
                self.assumptions.push(assumption.clone());
            }
        }
        for note in other.notes.iter().filter(|note| note.topic != Topic::Unreached) {
            if !self.notes.contains(note) {
                self.notes.push(note.clone());
            }
        }
        for closed in &other.loops {
            match self.loops.iter_mut().find(|own| own.position == closed.position) {
                Some(own) if own.invariant.is_none() && closed.invariant.is_none() => {
                    (own.states, own.closed_paths) =
                        (own.states.max(closed.states), own.closed_paths + closed.closed_paths);
                }
                Some(_) => {}
                None => self.loops.push(closed.clone()),
            }
        }
    }
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Safe,
    /// One, or each distinct one if the search was told to keep going.
    Violation(Vec<Counterexample>),
    Unknown(Undecided),
}

#[derive(Clone, Debug, Default)]
pub struct Undecided {
    /// Never empty. The first is the one to name.
    pub gaps: Vec<Gap>,
    /// The places that forked most, with their counts.
    pub busiest_branches: Vec<(Position, u64)>,
    pub coverage: Vec<FileCoverage>,
}

#[derive(Clone, Debug)]
pub struct FileCoverage {
    pub file: PathBuf,
    /// Each line that starts a statement, in order, and whether a search reached it.
    pub lines: Vec<(u32, bool)>,
}

/// Something that was not explored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub reason: Reason,
    pub position: Option<Position>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    /// Paths that ended or were closed.
    pub paths: u64,
    /// Distinct states at loop heads.
    pub states: u64,
    pub steps: u64,
}

#[derive(Clone, Debug)]
pub struct ClosedLoop {
    pub position: Position,
    pub function: String,
    pub states: u64,
    pub closed_paths: u64,
    /// If its states were generalised: facts about them, in the source's names.
    pub invariant: Option<Vec<LoopFact>>,
    /// If not 0, the facts show it safe only together with so many rounds in which nothing went
    /// wrong.
    pub induction_depth: u32,
}

impl ClosedLoop {
    /// Why it is safe, as the rest of a sentence about the loop.
    pub fn why(&self) -> String {
        why_loop_is_safe(self.states, self.invariant.as_deref(), self.induction_depth)
    }
}

/// [`ClosedLoop::why`] from its fields, which may have been stored as text.
pub fn why_loop_is_safe(
    states: u64,
    invariant: Option<&[impl fmt::Display]>,
    induction_depth: u32,
) -> String {
    let counted = format!("{states} state{}", if states == 1 { "" } else { "s" });
    let joined = |facts: &[_]| Vec::from_iter(facts.iter().map(ToString::to_string)).join(" && ");
    let kept = match invariant {
        None => format!("repeats after {counted}"),
        Some([]) => "is safe whatever values it changes".to_owned(),
        Some(facts) if states == 1 => format!("keeps {}", joined(facts)),
        Some(facts) => format!("stays within {counted}, one of them with {}", joined(facts)),
    };
    match induction_depth {
        0 => kept,
        1 => format!("{kept}, by induction over one round"),
        depth => format!("{kept}, by induction over {depth} rounds"),
    }
}

/// One part of an invariant. Its expressions are written as C and Java would write them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LoopFact {
    /// Such as `i <= n`.
    Condition(String),
    /// The two sides leave the same remainder.
    Congruence { left: String, right: String, modulus: u64 },
}

impl fmt::Display for LoopFact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            LoopFact::Condition(condition) => f.write_str(condition),
            LoopFact::Congruence { left, right, modulus } => {
                write!(f, "{left} == {right} (mod {modulus})")
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub file: PathBuf,
    pub line: u32,
    pub column: u32,
}

impl Position {
    /// The text of its line, without the space around it.
    pub fn source_line(&self) -> Option<String> {
        let source = std::fs::read(&self.file).ok()?;
        // To a compiler, a CR alone ends a line too.
        let text = String::from_utf8_lossy(&source).replace("\r\n", "\n");
        let line = text.split(['\r', '\n']).nth(self.line.checked_sub(1)? as usize)?;
        Some(line.trim_start_matches('\u{feff}').trim().to_owned())
    }
}

/// A violation as a concrete run showed it.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub kind: ViolationKind,
    pub message: String,
    pub rule: Option<&'static str>,
    pub detail: Option<Detail>,
    pub position: Position,
    /// The innermost first.
    pub stack: Vec<Call>,
    /// From the middle of a very deep stack.
    pub frames_left_out: usize,
    /// In the order that the run read them.
    pub inputs: Vec<NamedInput>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: String,
    pub position: Position,
    pub is_library: bool,
}

#[derive(Clone, Debug)]
pub struct NamedInput {
    pub name: String,
    pub scalar: Scalar,
    pub source: InputSource,
    pub position: Position,
    pub given: Given,
}

impl Machine<'_> {
    pub fn position(&self, location: Location) -> Position {
        Position {
            file: self.language.file(location.file),
            line: location.line,
            column: location.column,
        }
    }

    pub fn position_of(&self, site: Site) -> Position {
        self.position(self.program.location(site))
    }
}
