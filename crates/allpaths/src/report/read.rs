//! Reads back what [`json`](super::json) wrote, for `merge`, for a project's harnesses and for a
//! baseline.

use super::{Outcome, Verified, json::FORMAT_VERSION};
use crate::{
    shard::{MOST_SHARDS, Stamp},
    task,
};
use allpaths_ir::{Format, Scalar, Width};
use allpaths_machine::{
    Call, ClosedLoop, Counterexample, Gap, Given, KnownFinding, NamedInput, Position, Reason,
    Report, Undecided, Verdict, ViolationKind,
};
use serde::Deserialize;
use serde_json::Value;
use std::time::Duration;

/// Bounds what the `times` of a damaged file can make of it.
const MOST_INPUTS: usize = 1 << 24;
/// No run counts this far, and the counts of all shards can still be added up.
const LARGEST_COUNT: u64 = u64::MAX / MOST_SHARDS as u64;

pub enum ReadError {
    /// Empty, or only a beginning.
    CutShort,
    Invalid(String),
}

pub fn read(bytes: &[u8]) -> Result<Outcome, ReadError> {
    Document::parse(bytes)?
        .outcome()
        .ok_or_else(|| ReadError::Invalid("its fields do not fit together".to_owned()))
}

/// The violations of a result, and those that it had accepted.
pub fn read_findings(bytes: &[u8]) -> Result<Vec<KnownFinding>, String> {
    let document = Document::parse(bytes).map_err(|error| match error {
        ReadError::CutShort => "it is empty or cut short".to_owned(),
        ReadError::Invalid(cause) => cause,
    })?;
    let found =
        document.violations.into_iter().map(|found| (found.kind, found.location, found.source));
    let accepted = document
        .notes
        .into_iter()
        .filter_map(|note| Some((note.kind?, note.location?, note.source)));
    Ok(found
        .chain(accepted)
        .map(|(kind, at, source)| KnownFinding { kind, position: at.into(), source })
        .collect())
}

#[derive(Deserialize)]
struct Document {
    verdict: String,
    property: String,
    violations: Vec<Violation>,
    reasons: Vec<Why>,
    assumptions: Vec<String>,
    #[serde(default)]
    notes: Vec<Note>,
    loops: Vec<Loop>,
    statistics: Statistics,
    shard: Option<Stamp>,
    #[serde(default)]
    harnesses: Vec<Harness>,
}

#[derive(Deserialize)]
struct Harness {
    name: String,
    error: Option<String>,
    report: Document,
}

#[derive(Deserialize)]
struct Statistics {
    paths: u64,
    states: u64,
    steps: u64,
    seconds: f64,
}

#[derive(Deserialize)]
struct Location {
    file: String,
    line: u32,
    column: u32,
}

#[derive(Deserialize)]
struct Why {
    message: String,
    location: Option<Location>,
}

#[derive(Deserialize)]
struct Note {
    topic: String,
    kind: Option<String>,
    message: String,
    location: Option<Location>,
    source: Option<String>,
}

#[derive(Deserialize)]
struct Loop {
    location: Location,
    function: String,
    states: u64,
    closed_paths: u64,
    invariant: Option<Vec<String>>,
    induction_depth: u32,
}

#[derive(Deserialize)]
struct Violation {
    kind: String,
    message: String,
    rule: Option<String>,
    location: Location,
    source: Option<String>,
    stack: Vec<Frame>,
    #[serde(default)]
    frames_left_out: u32,
    inputs: Vec<Input>,
}

#[derive(Deserialize)]
struct Frame {
    function: String,
    location: Location,
}

#[derive(Deserialize)]
struct Input {
    name: String,
    source: String,
    location: Location,
    #[serde(rename = "type")]
    ty: String,
    width: u32,
    times: usize,
    bits: Option<String>,
    length: Option<u64>,
    elements: Option<Vec<(u64, String)>>,
    text: String,
}

impl Document {
    fn parse(bytes: &[u8]) -> Result<Document, ReadError> {
        let invalid = |error: serde_json::Error| ReadError::Invalid(error.to_string());
        let document: Value =
            serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
                .map_err(
                    |error| if error.is_eof() { ReadError::CutShort } else { invalid(error) },
                )?;
        if document["version"] != FORMAT_VERSION {
            return Err(ReadError::Invalid(format!(
                "its version is {}, not {FORMAT_VERSION}",
                document["version"]
            )));
        }
        Document::deserialize(document).map_err(invalid)
    }

    fn outcome(self) -> Option<Outcome> {
        let gap = |why: Why| Gap {
            reason: Reason::Unsupported(why.message),
            position: why.location.map(Into::into),
        };
        let gaps: Vec<_> = self.reasons.into_iter().map(gap).collect();
        let violations = self
            .violations
            .into_iter()
            .map(Violation::counterexample)
            .collect::<Option<Vec<_>>>()?;
        let verdict = match (self.verdict.as_str(), &violations[..], &gaps[..]) {
            ("safe", [], []) => Verdict::Safe,
            ("violation", [_, ..], _) => Verdict::Violation(violations),
            ("unknown", [], [_, ..]) => {
                Verdict::Unknown(Undecided { gaps, ..Undecided::default() })
            }
            _ => return None,
        };
        let Statistics { paths, states, steps, seconds } = self.statistics;
        if self
            .loops
            .iter()
            .map(|each| each.closed_paths)
            .chain([paths, steps])
            .any(|count| count > LARGEST_COUNT)
        {
            return None;
        }
        let loops = self.loops.into_iter().map(
            |Loop { location, function, states, closed_paths, invariant, induction_depth }| {
                ClosedLoop {
                    position: location.into(),
                    function,
                    states,
                    closed_paths,
                    invariant: invariant.map(|facts| {
                        facts.into_iter().map(allpaths_machine::LoopFact::Condition).collect()
                    }),
                    induction_depth,
                }
            },
        );
        let notes =
            self.notes.into_iter().map(|Note { topic, kind, message, location, .. }| {
                let topic = super::json::TOPICS.iter().find(|known| known.1 == topic)?.0;
                Some(allpaths_machine::Note {
                    topic,
                    kind,
                    message,
                    position: location.map(Into::into),
                })
            });
        let report = Report {
            notes: notes.collect::<Option<_>>()?,
            verdict,
            statistics: allpaths_machine::Statistics { paths, states, steps },
            loops: loops.collect(),
            assumptions: self.assumptions.into_iter().map(Into::into).collect(),
            ..Report::unknown(Reason::OnlyAPart)
        };
        let harnesses = self.harnesses.into_iter().map(|Harness { name, error, report }| {
            let unread = |cause| Some(Outcome::of(Report::unknown(Reason::BadInput(cause))));
            Some(Verified { name, outcome: error.map_or_else(|| report.outcome(), unread)? })
        });
        Some(Outcome {
            property: task::property_called(&self.property).unwrap_or_default(),
            time: Duration::try_from_secs_f64(seconds).ok()?,
            stamp: self.shard,
            harnesses: harnesses.collect::<Option<_>>()?,
            ..Outcome::of(report)
        })
    }
}

impl From<Location> for Position {
    fn from(Location { file, line, column }: Location) -> Position {
        Position { file: file.into(), line, column }
    }
}

impl Violation {
    fn counterexample(self) -> Option<Counterexample> {
        let mut inputs = Vec::new();
        for input in self.inputs {
            let times = Some(input.times).filter(|times| *times <= MOST_INPUTS - inputs.len())?;
            inputs.extend(std::iter::repeat_n(input.named()?, times));
        }
        let call = |frame: Frame| Call {
            function: frame.function,
            position: frame.location.into(),
            is_library: false,
        };
        Some(Counterexample {
            kind: ViolationKind(self.kind.leak()),
            message: self.message,
            rule: self.rule.map(|rule| &*rule.leak()),
            detail: None,
            position: self.location.into(),
            stack: self.stack.into_iter().map(call).collect(),
            frames_left_out: self.frames_left_out as usize,
            inputs,
        })
    }
}

impl Input {
    fn named(self) -> Option<NamedInput> {
        let width = (1..=128).contains(&self.width).then(|| Width::new(self.width))?;
        let scalar = match self.ty.as_str() {
            "bool" => Scalar::Bool,
            "signed" => Scalar::Signed(width),
            "unsigned" => Scalar::Unsigned(width),
            // The sign shows only in how a value is written.
            "character" => Scalar::Character { width, signed: self.text.starts_with('-') },
            "float" => Scalar::Float(
                [Format::Single, Format::Double, Format::Extended]
                    .into_iter()
                    .find(|f| f.width() == width)?,
            ),
            _ => return None,
        };
        let bits = |text: &str| {
            u128::from_str_radix(text.strip_prefix("0x")?, 16)
                .ok()
                .filter(|bits| *bits <= width.mask())
        };
        let given = match (self.bits, self.length, self.elements) {
            (Some(text), ..) => Given::Scalar(bits(&text)?),
            (None, Some(length), Some(elements)) => {
                let nonzero = elements.iter().map(|(index, text)| Some((*index, bits(text)?)));
                Given::Elements { length, nonzero: nonzero.collect::<Option<_>>()? }
            }
            _ => return None,
        };
        let source = super::json::SOURCES.iter().find(|known| known.1 == self.source)?.0;
        Some(NamedInput { name: self.name, scalar, source, position: self.location.into(), given })
    }
}
