//! A `--baseline` names the user's files, and a candidate lies elsewhere.

use anyhow::{Context, Result};
use serde_json::Value;
use std::{
    fs,
    path::{Path, PathBuf},
};

pub struct Baseline {
    report: Value,
    originals: Vec<PathBuf>,
}

impl Baseline {
    pub fn read(path: &Path, files: &[PathBuf]) -> Result<Baseline> {
        let report =
            serde_json::from_slice(&fs::read(path)?).context("the baseline is not JSON")?;
        let originals =
            files.iter().map(|file| file.canonicalize().unwrap_or_else(|_| file.clone())).collect();
        Ok(Baseline { report, originals })
    }

    /// The report, as if it had been made of these files. They are in the order of their originals.
    pub fn moved_to(&self, files: &[PathBuf]) -> String {
        let mut report = self.report.clone();
        self.rename(&mut report, files);
        report.to_string()
    }

    fn rename(&self, part: &mut Value, files: &[PathBuf]) {
        let named = part["file"].as_str().and_then(|file| fs::canonicalize(file).ok());
        if let Some(index) =
            self.originals.iter().position(|original| Some(original) == named.as_ref())
        {
            part["file"] = files[index].to_string_lossy().into();
        }
        match part {
            Value::Array(items) => items.iter_mut().for_each(|item| self.rename(item, files)),
            Value::Object(members) => {
                members.values_mut().for_each(|member| self.rename(member, files))
            }
            _ => {}
        }
    }
}
