//! `--shard K/N`: which part of the work a run does, and the stamp by which `merge` knows that
//! parts fit together.

use crate::{VERSION, inputs::Inputs};
use allpaths_machine::{Part, Reason, Report, Role, Verdict};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fmt;
use xxhash_rust::xxh3::xxh3_64;

pub const MOST_SHARDS: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Counts from 1.
    pub number: usize,
    pub count: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stamp {
    #[serde(flatten)]
    pub shard: Shard,
    /// The version, and a digest of the executable: builds of one version may still split
    /// differently.
    pub build: String,
    /// A digest of the program and of the options that decide its meaning. `None` if it was never
    /// read.
    pub sources: Option<String>,
    /// A digest of the paths that were shared out, if any were.
    pub frontier: Option<String>,
    /// Whether its part is proved.
    pub finished: bool,
    /// Whether none of its paths got past the assumptions.
    #[serde(default)]
    pub vacuous: bool,
}

impl Shard {
    pub fn parse(text: &str) -> Result<Shard, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(number, count)| Shard { number, count }).filter(Shard::is_valid);
        shard.ok_or_else(|| format!("expected K/N with 1 <= K <= N <= {MOST_SHARDS}, such as 3/8"))
    }

    pub fn is_valid(&self) -> bool {
        (1..=self.count).contains(&self.number) && self.count <= MOST_SHARDS
    }

    pub fn role(self) -> Role {
        Role::Shard { index: self.number - 1, count: self.count }
    }

    /// For a part of one program's search.
    pub fn stamp_search(self, report: &Report, inputs: &Inputs) -> Result<Stamp> {
        let finished = matches!(&report.verdict, Verdict::Unknown(undecided)
            if undecided.gaps.iter().all(|gap| gap.reason == Reason::OnlyAPart));
        let sources = report.part.map(|Part { sources, .. }| describe_program(sources, inputs));
        let frontier =
            report.part.and_then(|part| part.frontier).map(|digest| format!("{digest:016x}"));
        Ok(Stamp {
            frontier,
            vacuous: report.part.is_some_and(|part| part.is_vacuous),
            ..self.stamp(sources.as_deref(), finished)?
        })
    }

    pub fn stamp(self, sources: Option<&str>, finished: bool) -> Result<Stamp> {
        let executable =
            std::fs::read("/proc/self/exe").or_else(|_| std::fs::read(std::env::current_exe()?));
        let build = format!(
            "{VERSION}+{}",
            digest(&executable.context("cannot read allpaths' own executable")?)
        );
        Ok(Stamp {
            shard: self,
            build,
            sources: sources.map(|text| digest(text.as_bytes())),
            frontier: None,
            finished,
            vacuous: false,
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {}/{}", self.number, self.count)
    }
}

/// Leaves out where the files lie, which may differ between machines. `text` is a digest of what
/// was found there.
pub fn describe_program(text: u64, inputs: &Inputs) -> String {
    let (paths, include_dirs, classpath, java_home) = Default::default();
    let compiler = inputs.compiler.clone().without_paths();
    format!(
        "{text} {:?}",
        Inputs { paths, include_dirs, compiler, classpath, java_home, ..inputs.clone() }
    )
}

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}
