//! `--shard K/N`: which part of the work a run does, and the stamp by which `merge` knows that
//! parts fit together.

use allpaths_search::Role;
use serde::{Deserialize, Serialize};
use std::fmt;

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
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shard {}/{}", self.number, self.count)
    }
}
