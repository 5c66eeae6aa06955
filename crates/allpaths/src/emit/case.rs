//! One violation that a test is written for, and what the tests of both languages do with it.

use super::tape;
use crate::{inputs::Inputs, load, threads};
use allpaths_frontend::{FrontEnd, InputError};
use allpaths_ir::Optimise;
use allpaths_machine::{Counterexample, NamedInput};
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// In the first line of each template. A file without it is the user's, and is never overwritten.
pub const SIGNATURE: &str = "Written by allpaths";
const MOST_NAMES: usize = 4;

/// What a test is written from, and where to.
pub struct Case<'a> {
    pub found: &'a Counterexample,
    pub inputs: &'a Inputs,
    /// The inputs' paths, with folders expanded.
    pub files: &'a [PathBuf],
    pub folder: &'a Path,
}

impl Case<'_> {
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if let Ok(old) = fs::read(&path) {
            let is_ours = String::from_utf8_lossy(&old)
                .lines()
                .next()
                .is_some_and(|line| line.contains(SIGNATURE));
            ensure!(is_ours, "{} exists, and allpaths did not write it", path.display());
        }
        fs::create_dir_all(path.parent().unwrap_or(self.folder))?;
        fs::write(&path, text)?;
        Ok(path)
    }

    /// Reads the program again, to ask what a report does not tell.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&dyn FrontEnd) -> Option<T> + Send + 'static,
    ) -> Result<T> {
        let inputs = self.inputs.clone();
        let work =
            move || Ok::<_, InputError>(question(&*load::load(&inputs, Optimise::No, None)?));
        let answer = threads::with_large_stack(work)??;
        answer.context("the entry function cannot be called natively")
    }

    /// The violation, as a comment can hold it.
    pub fn title(&self) -> String {
        let Counterexample { kind, position, .. } = self.found;
        let file = position.file.file_name().unwrap_or_default();
        tape::remark(&format!("{} at {}:{}", kind.0, file.display(), position.line))
    }

    /// Lists the inputs that no native run can be given, if there are any.
    pub fn note_on_unforced(&self, is_unforced: impl Fn(&NamedInput) -> bool) -> Option<String> {
        let mut names = Vec::new();
        for input in self.found.inputs.iter().filter(|input| is_unforced(input)) {
            if names.len() == MOST_NAMES {
                names.push("...");
                break;
            } else if !names.contains(&&*input.name) {
                names.push(&input.name);
            }
        }
        let names = names.join(", ");
        (!names.is_empty()).then(|| {
            format!("These inputs cannot be forced natively, so the run may differ: {names}.")
        })
    }
}
