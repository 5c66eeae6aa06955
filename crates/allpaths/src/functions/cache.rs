//! Remembers which functions were SAFE, by a digest of all that the result depends on.
//!
//! Other results are not kept: a violation names lines that may have moved, and a limit may be
//! kinder next time. A cache that cannot be read or written costs time and nothing else.

use crate::{VERSION, save::save};
use allpaths_machine::Checks;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, fs, hash::Hash, path::PathBuf};
use xxhash_rust::xxh3::Xxh3;

const FORMAT_VERSION: u32 = 1;
/// Results that this run had no use for are kept too, for an edit that is undone, unless there are
/// more than this many.
const MOST_UNUSED: usize = 1000;

pub struct Cache {
    path: PathBuf,
    contents: Contents,
}

#[derive(Default, Deserialize, Serialize)]
struct Contents {
    version: u32,
    /// Another build, or other checks, may come to another result.
    build: String,
    /// With each function's assumptions.
    safe: BTreeMap<String, Vec<String>>,
}

impl Cache {
    /// Each list of inputs has a file of its own.
    pub fn open(inputs: &[PathBuf], checks: &Checks) -> Option<Cache> {
        let mut name = Xxh3::new();
        inputs.iter().for_each(|input| input.canonicalize().ok().hash(&mut name));
        let path =
            dirs::cache_dir()?.join(format!("allpaths/functions/{:032x}.json", name.digest128()));
        // Some package managers give every file the same time, and each build a folder of its own.
        let executable = std::env::current_exe().ok()?;
        let file = executable.metadata().ok()?;
        let build = format!(
            "{VERSION} {} {} {:?} {checks:?}",
            executable.display(),
            file.len(),
            file.modified().ok()?
        );
        let stored =
            fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Contents>(&bytes).ok());
        let stored =
            stored.filter(|contents| contents.version == FORMAT_VERSION && contents.build == build);
        Some(Cache {
            path,
            contents: stored.unwrap_or(Contents {
                version: FORMAT_VERSION,
                build,
                safe: BTreeMap::new(),
            }),
        })
    }

    pub fn assumptions(&self, digest: u128) -> Option<Vec<String>> {
        self.contents.safe.get(&key(digest)).cloned()
    }

    pub fn save(mut self, results: impl Iterator<Item = (u128, Vec<String>)>) {
        let mut safe: BTreeMap<_, _> =
            results.map(|(digest, assumptions)| (key(digest), assumptions)).collect();
        let earlier = &mut self.contents.safe;
        if safe.keys().all(|key| earlier.contains_key(key)) {
            return;
        }
        earlier.retain(|key, _| !safe.contains_key(key));
        if earlier.len() > MOST_UNUSED {
            earlier.clear();
        }
        earlier.append(&mut safe);
        let _ = self.path.parent().map(fs::create_dir_all);
        let _ = serde_json::to_string(&self.contents).map(|text| save(&self.path, &text));
    }
}

fn key(digest: u128) -> String {
    format!("{digest:032x}")
}
