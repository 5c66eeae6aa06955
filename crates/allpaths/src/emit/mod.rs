//! `--emit-test`: writes what reproduces a violation without allpaths.
//!
//! A run is decided by its inputs, so a test is a table of them and a little code that hands them
//! out in order. The code is a template in the program's language, and the real compiler and its
//! checkers do the rest.

mod c;
mod java;
mod shell;
mod tape;

use crate::{
    inputs::Inputs,
    load::{self, SourceLanguage},
    threads,
};
use allpaths_ir::Optimise;
use allpaths_machine::{Counterexample, InputError, Language, NamedInput, Verdict};
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    path::{Path, PathBuf},
};

/// In the first line of each template. A file without it is the user's, and is never overwritten.
const SIGNATURE: &str = "Written by allpaths";
/// How long a `hang` runs before it counts as one.
const HANG_SECONDS: u32 = 3;
const MOST_NAMES: usize = 4;

/// A test that has been written.
#[derive(Debug)]
pub struct Test {
    pub folder: PathBuf,
    /// For a POSIX shell, in the current folder.
    pub command: String,
    /// Why the test may not fail as reported, or what else its user should know.
    pub notes: Vec<String>,
}

/// What a test is written from, and where to.
struct Case<'a> {
    found: &'a Counterexample,
    inputs: &'a Inputs,
    /// The inputs' paths, with folders expanded.
    files: &'a [PathBuf],
    folder: &'a Path,
}

/// Writes a test for each violation: into `folder` if there is one, and else into `folder/1` and so
/// on.
pub fn write_tests(verdict: &Verdict, inputs: &Inputs, folder: &Path) -> Result<Vec<Test>> {
    let Verdict::Violation(violations) = verdict else { return Ok(Vec::new()) };
    let (language, files) = load::identify(inputs)?;
    let write = |(found, number): (_, u32)| {
        let folder =
            if violations.len() == 1 { folder.to_owned() } else { folder.join(number.to_string()) };
        let case = Case { found, inputs, files: &files, folder: &shell::operand(&folder) };
        let test = if language == SourceLanguage::C { c::write(&case) } else { java::write(&case) };
        test.with_context(|| format!("cannot write a test into {}", folder.display()))
    };
    violations.iter().zip(1..).map(write).collect()
}

impl Case<'_> {
    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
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
    fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&dyn Language) -> Option<T> + Send + 'static,
    ) -> Result<T> {
        let inputs = self.inputs.clone();
        let work =
            move || Ok::<_, InputError>(question(&*load::load(&inputs, Optimise::No, None)?));
        let answer = threads::with_large_stack(work)??;
        answer.context("the entry function cannot be called natively")
    }

    /// The violation, as a comment can hold it.
    fn title(&self) -> String {
        let Counterexample { kind, position, .. } = self.found;
        let file = position.file.file_name().unwrap_or_default();
        tape::remark(&format!("{} at {}:{}", kind.0, file.display(), position.line))
    }

    /// Lists the inputs that no native run can be given, if there are any.
    fn note_on_unforced(&self, is_unforced: impl Fn(&NamedInput) -> bool) -> Option<String> {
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

/// Puts each value in place of its `@KEY@`. A value is never searched for keys.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('@') {
        let known = values
            .iter()
            .find_map(|(key, value)| Some((*value, after.strip_prefix(key)?.strip_prefix('@')?)));
        let (value, after) = known.unwrap_or(("@", after));
        filled.extend([before, value]);
        rest = after;
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_looks_like_a_key_stays_text() {
        assert_eq!(fill("@Test @A@ @B@", &[("A", "@B@"), ("B", "b")]), "@Test @B@ b");
    }
}
