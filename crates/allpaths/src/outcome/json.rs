//! Writes an outcome as the JSON that `docs/reports.md` describes, and reads it back.

use super::{
    location::Location,
    stamp::MOST_SHARDS,
    types::{Outcome, Version, Violation},
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::fmt;

/// Bounds what the `times` of a damaged file can make of it.
const MOST_INPUTS: usize = 1 << 24;
/// No run counts this far, and the counts of all shards can still be added up.
const LARGEST_COUNT: u64 = u64::MAX / MOST_SHARDS as u64;

#[derive(Debug)]
pub enum ReadError {
    /// Empty, or only a beginning.
    CutShort,
    Invalid(String),
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReadError::CutShort => f.write_str("it is empty or cut short"),
            ReadError::Invalid(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for ReadError {}

impl From<serde_json::Error> for ReadError {
    fn from(error: serde_json::Error) -> ReadError {
        if error.is_eof() { ReadError::CutShort } else { ReadError::Invalid(error.to_string()) }
    }
}

impl Outcome {
    /// One line, with the keys of each object in alphabetical order.
    pub fn to_json(&self) -> String {
        let mut outcome = self.clone();
        outcome.quote_sources();
        format!("{}\n", json!(outcome))
    }

    pub fn read(bytes: &[u8]) -> Result<Outcome, ReadError> {
        let outcome = Outcome::read_unchecked(bytes)?;
        if !outcome.is_intact() {
            return Err(ReadError::Invalid("its fields do not fit together".to_owned()));
        }
        Ok(outcome)
    }

    /// The verdict need not fit the rest, as in a baseline from which findings have been deleted.
    pub fn read_unchecked(bytes: &[u8]) -> Result<Outcome, ReadError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let document: Value = serde_json::from_slice(bytes)?;
        // Another version may have other fields, so this comes first.
        let (version, Version(own)) = (&document["version"], Version::default());
        if *version != own {
            return Err(ReadError::Invalid(format!("its version is {version}, not {own}")));
        }
        Ok(Outcome::deserialize(document)?)
    }

    fn quote_sources(&mut self) {
        for found in self.violations.iter_mut().chain(&mut self.preconditions) {
            found.source = found.location.source_line();
        }
        for note in &mut self.notes {
            note.source = note.location.as_ref().and_then(Location::source_line);
        }
        self.harnesses.iter_mut().for_each(|harness| harness.outcome.quote_sources());
        self.functions.iter_mut().for_each(|function| function.outcome.quote_sources());
    }

    /// Whether a run could have written it, as far as the code that shows and joins it relies on.
    fn is_intact(&self) -> bool {
        let closed = self.loops.iter().map(|closed| closed.closed_paths);
        let mut counts = closed.chain([self.statistics.paths, self.statistics.steps]);
        self.is_consistent()
            && counts.all(|count| count <= LARGEST_COUNT)
            && self.violations.iter().all(has_intact_inputs)
            && self.harnesses.iter().all(|harness| {
                let outcome = &harness.outcome;
                outcome.is_intact() && (harness.error.is_none() || !outcome.reasons.is_empty())
            })
    }
}

fn has_intact_inputs(found: &Violation) -> bool {
    let count = found.inputs.iter().map(|input| input.times).fold(0, usize::saturating_add);
    count <= MOST_INPUTS && found.inputs.iter().all(|input| input.is_consistent())
}
