//! What a verification came to, and how the outcomes of parts add up to one.

use crate::{BAD_INPUT, emit::Test, functions::Checked, limits::Limit, shard::Stamp};
use allpaths_machine::{Counterexample, Gap, Property, Reason, Report, Undecided, Verdict};
use std::{process::ExitCode, time::Duration};

#[derive(Debug)]
pub struct Outcome {
    pub report: Report,
    /// The limit that stopped the search, if one did.
    pub limit: Option<Limit>,
    pub property: Property,
    pub time: Duration,
    /// One for each violation, under `--emit-test`.
    pub tests: Vec<Test>,
    /// Under `--shard`.
    pub stamp: Option<Stamp>,
    /// For a project: what this outcome sums up.
    pub harnesses: Vec<Verified>,
    /// The same for a program that was verified one function at a time.
    pub functions: Vec<Checked>,
}

#[derive(Debug)]
pub struct Verified {
    pub name: String,
    pub outcome: Outcome,
}

impl Outcome {
    pub fn of(report: Report) -> Outcome {
        let (limit, property, time, tests, stamp, harnesses, functions) = Default::default();
        Outcome { report, limit, property, time, tests, stamp, harnesses, functions }
    }

    /// Has the parts' violations if there are any, and else is SAFE exactly if `gaps` is empty.
    pub fn joining<'a>(
        parts: impl Iterator<Item = &'a Outcome> + Clone,
        gaps: Vec<Gap>,
    ) -> Outcome {
        let mut violations: Vec<Counterexample> = Vec::new();
        for found in parts.clone().flat_map(Outcome::violations) {
            if !violations
                .iter()
                .any(|known| (known.kind, &known.position) == (found.kind, &found.position))
            {
                violations.push(found.clone());
            }
        }
        let verdict = match (&violations[..], &gaps[..]) {
            ([], []) => Verdict::Safe,
            ([], _) => Verdict::Unknown(Undecided { gaps, ..Undecided::default() }),
            _ => Verdict::Violation(violations),
        };
        let mut joined = Outcome::of(Report { verdict, ..Report::unknown(Reason::OnlyAPart) });
        parts.clone().for_each(|part| joined.report.absorb(&part.report));
        let mut properties = parts.map(|part| part.property);
        joined.property = properties
            .next()
            .filter(|first| properties.all(|other| other == *first))
            .unwrap_or_default();
        joined
    }

    pub fn assumptions(&self) -> Vec<String> {
        self.report.assumptions.iter().map(ToString::to_string).collect()
    }

    pub fn violations(&self) -> &[Counterexample] {
        if let Verdict::Violation(found) = &self.report.verdict { found } else { &[] }
    }

    pub fn gaps(&self) -> &[Gap] {
        if let Verdict::Unknown(undecided) = &self.report.verdict { &undecided.gaps } else { &[] }
    }

    /// Why the program could not be read.
    pub fn error(&self) -> Option<&str> {
        self.gaps().iter().find_map(|gap| {
            if let Reason::BadInput(cause) = &gap.reason { Some(&**cause) } else { None }
        })
    }

    pub fn exit_status(&self) -> ExitCode {
        ExitCode::from(match self.report.verdict {
            _ if self.harnesses.iter().any(|harness| harness.outcome.error().is_some()) => {
                BAD_INPUT
            }
            Verdict::Safe => 0,
            Verdict::Violation(_) => 1,
            Verdict::Unknown(_) => 3,
        })
    }

    pub fn reason(&self, gap: &Gap) -> String {
        match (&gap.reason, self.limit, &self.stamp) {
            (Reason::Interrupted, Some(limit), _) => limit.to_string(),
            (Reason::OnlyAPart, _, Some(stamp)) => {
                format!("{} is finished: `allpaths merge` gives the verdict", stamp.shard)
            }
            (reason, ..) => reason.to_string(),
        }
    }
}

/// A reason for UNKNOWN that lies outside the program.
pub fn gap(message: String) -> Gap {
    Gap { reason: Reason::Unsupported(message), position: None }
}

pub fn panicked() -> Report {
    Report::unknown(Reason::Internal("the verifier panicked".into()))
}
