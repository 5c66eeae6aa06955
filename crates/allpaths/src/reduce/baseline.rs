//! A `--baseline` names the user's files, and a candidate lies elsewhere.

use crate::outcome::Outcome;
use anyhow::{Context, Result};
use serde_json::json;
use std::{
    fs,
    path::{Path, PathBuf},
};

pub struct Baseline {
    report: Outcome,
    originals: Vec<PathBuf>,
}

impl Baseline {
    pub fn read(path: &Path, files: &[PathBuf]) -> Result<Baseline> {
        let report =
            Outcome::read_unchecked(&fs::read(path)?).context("cannot read the baseline")?;
        let originals =
            files.iter().map(|file| file.canonicalize().unwrap_or_else(|_| file.clone())).collect();
        Ok(Baseline { report, originals })
    }

    /// The report, as if it had been made of these files. They are in the order of their originals.
    pub fn moved_to(&self, files: &[PathBuf]) -> String {
        let mut report = self.report.clone();
        let found = report.violations.iter_mut().map(|found| &mut found.location);
        let accepted = report.notes.iter_mut().filter_map(|note| note.location.as_mut());
        for location in found.chain(accepted) {
            let Ok(named) = location.file.canonicalize() else { continue };
            if let Some(index) = self.originals.iter().position(|original| *original == named) {
                location.file = files[index].clone();
            }
        }
        // The lines must stay as the baseline quotes them, and `to_json` would look them up again.
        json!(report).to_string()
    }
}
