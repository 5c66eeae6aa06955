//! Chooses the files of the program. A compile database lists a whole project, with its tests and
//! tools, and does not say which files are linked together.

mod candidate;
mod choice;

use crate::{
    build::{Build, CHOOSE, LeftOut, Listed, Options, Target, listed},
    config::Config,
    syntax::{Strength, Unit, UnitId, reads_alike},
};
use allpaths_frontend::InputError;
use candidate::{Candidate, Origin, Unreadable, parse, supervised};
use choice::Choice;
use rustc_hash::FxHashSet;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// The trees of so many files stay in memory until the choice is made. Others are read again.
const MOST_KEPT: usize = 100;
/// A report names this many files.
const MOST_NAMED: usize = 8;

pub struct Selection {
    pub target: Target,
    /// Of two with a definition of one name, the one that wins comes first.
    pub files: Vec<Selected>,
    /// Whether there are two such files.
    pub has_duplicates: bool,
    /// The function to start at, unless all are verified in turn.
    pub entry: String,
    /// Sentences for the report.
    pub(crate) assumptions: Vec<String>,
    pub(crate) left_out: Vec<LeftOut>,
}

pub struct Selected {
    pub path: PathBuf,
    pub options: Options,
    pub(crate) unit: Unit,
    /// The names that it defines, and that do not stand for its definitions.
    pub(crate) overridden: FxHashSet<Arc<str>>,
    /// Whether `--all-functions` verifies its functions.
    pub(crate) is_subject: bool,
}

impl Selection {
    /// Needs a large stack.
    pub fn new(config: &Config, is_by_function: bool) -> Result<Selection, InputError> {
        let build = Build::new(config, is_by_function)?;
        let (candidates, unreadable) = read_listed(config, &build).map_err(InputError::Invalid)?;
        select(config, build, candidates, &unreadable).map_err(InputError::Invalid)
    }
}

/// A file that is compiled twice is one candidate if both commands give the same code, as they
/// usually do for a static and a shared library.
fn read_listed(
    config: &Config,
    build: &Build,
) -> Result<(Vec<Candidate>, Vec<Unreadable>), String> {
    let (mut candidates, mut unreadable) = (Vec::<Candidate>::new(), Vec::new());
    for listed in &build.listed {
        match add_listed(config, listed, &mut candidates) {
            Ok(index) => candidates[index].products.push(listed.product.clone()),
            Err(error) if listed.is_named => return Err(error),
            Err(error) => unreadable.push(Unreadable::new(&listed.path, error)),
        }
    }
    Ok((candidates, unreadable))
}

/// Gives the index of the file's candidate.
fn add_listed(
    config: &Config,
    listed: &Listed,
    candidates: &mut Vec<Candidate>,
) -> Result<usize, String> {
    let (path, options) = (&listed.path, listed.options.clone()?);
    for (index, earlier) in candidates.iter().enumerate() {
        if earlier.path == *path && gives_same_code(config, path, &earlier.options, &options)? {
            return Ok(index);
        }
    }
    let origin = if listed.is_named { Origin::Named } else { Origin::Listed };
    let mut candidate = Candidate::read(config, path, options, origin)?;
    if candidates.len() >= MOST_KEPT {
        candidate.unit = None;
    }
    candidates.push(candidate);
    Ok(candidates.len() - 1)
}

fn gives_same_code(
    config: &Config,
    path: &Path,
    one: &Options,
    other: &Options,
) -> Result<bool, String> {
    if one == other || !one.has_semantics_of(other) {
        return Ok(one == other);
    }
    supervised(config, path, || reads_alike(path, one, other))
}

fn select(
    config: &Config,
    build: Build,
    mut candidates: Vec<Candidate>,
    unreadable: &[Unreadable],
) -> Result<Selection, String> {
    let listed_count = candidates.len();
    let read_harnesses = |options: &Options| {
        let read = |path: &PathBuf| Candidate::read(config, path, options.clone(), Origin::Harness);
        build.harnesses.iter().map(read).collect::<Result<Vec<_>, _>>()
    };
    // A harness is compiled as the first file is that it needs. Until that is known, as a
    // library's.
    let first = candidates.iter().min_by_key(|candidate| candidate.has_start());
    let guessed = build.options_of_harness(config, first.map(|it| (&*it.path, &it.options)))?;
    candidates.extend(read_harnesses(&guessed)?);
    let linked = Choice::new(config, &candidates, unreadable)?.linked;
    if let Some(first) = linked.first().filter(|first| **first < listed_count) {
        let Candidate { path, options, .. } = &candidates[*first];
        let options = build.options_of_harness(config, Some((path, options)))?;
        if options != guessed {
            candidates.truncate(listed_count);
            candidates.extend(read_harnesses(&options)?);
        }
    }

    let choice = Choice::new(config, &candidates, unreadable)?;
    let linked = Vec::from_iter(choice.linked.iter().map(|file| &candidates[*file]));
    check_fit(&linked)?;
    let options = linked.first().map_or(&guessed, |first| &first.options);
    let (target, entry) = (options.target, choice.entry_name().to_owned());
    let mut assumptions = build.assumptions(config, options);
    assumptions.extend(describe(&choice, &candidates, unreadable));
    let mut order = Vec::new();
    for &file in &choice.linked {
        let mut overridden = FxHashSet::from_iter(candidates[file].exports.keys().cloned());
        overridden.retain(|symbol| !choice.wins(file, symbol));
        let is_subject = choice.subjects.contains(&file);
        order.push((file, overridden, is_subject, choice.roots.contains(&file)));
    }
    let has_duplicates = order.iter().any(|(file, overridden, ..)| {
        overridden.iter().any(|symbol| candidates[*file].exports[symbol].0 == Strength::Strong)
    });
    if has_duplicates {
        order.sort_by_key(|(.., is_root)| !is_root);
    }
    let mut files = Vec::new();
    for (file, overridden, is_subject, _) in order {
        let Candidate { path, options, unit, .. } = &mut candidates[file];
        let mut unit = unit.take().map_or_else(|| parse(config, path, options), Ok)?;
        unit.id = UnitId(files.len());
        let (path, options) = (path.clone(), options.clone());
        files.push(Selected { path, options, unit, overridden, is_subject });
    }
    Ok(Selection {
        target,
        files,
        has_duplicates,
        entry,
        assumptions,
        left_out: build.into_left_out(),
    })
}

/// Fails unless the files can be parts of one program.
fn check_fit(linked: &[&Candidate]) -> Result<(), String> {
    for (index, Candidate { path, options, .. }) in linked.iter().enumerate() {
        if let Some(earlier) = linked[..index].iter().find(|earlier| earlier.path == *path) {
            return Err(earlier.options.compiled_twice(path, options));
        }
        let (first, target) = (linked[0].path.display(), linked[0].options.target);
        if options.target != target {
            let (path, other) = (path.display(), options.target);
            return Err(format!(
                "{first} is compiled for {target}, and {path} for {other}: {CHOOSE}"
            ));
        }
    }
    Ok(())
}

/// What the choice has left out, as sentences for the report.
fn describe(choice: &Choice, candidates: &[Candidate], unreadable: &[Unreadable]) -> Vec<String> {
    let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    let names = |paths: Vec<&Path>| listed(paths.into_iter().map(name).collect(), MOST_NAMED);
    let linked = || choice.linked.iter().map(|file| (*file, &candidates[*file]));
    let mut sentences = Vec::new();
    if choice.linked.len() < candidates.len() {
        let names = names(linked().map(|(_, candidate)| &*candidate.path).collect());
        sentences.push(format!("The program is {names}, and no other file of the database."));
    }
    if !unreadable.is_empty() {
        let names = names(unreadable.iter().map(|file| &*file.path).collect());
        sentences.push(format!("The program needs nothing from {names}, which cannot be read."));
    }
    let mut replaced = Vec::new();
    for (file, candidate) in linked().filter(|(_, candidate)| !candidate.is_named()) {
        for (symbol, (strength, _)) in &candidate.exports {
            let is_replaced = *strength == Strength::Strong
                && !choice.wins(file, symbol)
                && choice.roots.iter().any(|root| choice.wins(*root, symbol));
            replaced
                .extend(is_replaced.then(|| format!("`{symbol}` of {}", name(&candidate.path))));
        }
    }
    if !replaced.is_empty() {
        replaced.sort();
        sentences.push(format!("The harness replaces {}.", listed(replaced, MOST_NAMED)));
    }
    sentences
}
