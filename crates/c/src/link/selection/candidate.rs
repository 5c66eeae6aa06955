//! A file that may be a part of the program, with what it defines and what it needs.

use crate::{
    build::Options,
    config::{Config, FUZZ_TARGET},
    reading,
    syntax::{Mentions, Strength, Unit, UnitId},
};
use rustc_hash::FxHashMap;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

/// A file that defines one of these is a program of its own, and no part of a library.
const STARTS: [&str; 2] = ["main", FUZZ_TARGET];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Only the user names it.
    Harness,
    /// The user names it, and a database lists it.
    Named,
    /// Only a database lists it.
    Listed,
}

pub struct Candidate {
    pub path: PathBuf,
    pub options: Options,
    pub origin: Origin,
    /// For each of its commands, the library or the program that it is compiled for, if known.
    pub products: Vec<Option<PathBuf>>,
    /// With the place of each.
    pub exports: FxHashMap<Arc<str>, (Strength, String)>,
    pub mentions: Mentions,
    /// Whether it has a constructor or a destructor, which runs though nothing calls it.
    pub has_hooks: bool,
    pub has_contracts: bool,
    pub is_harness: bool,
    /// `None` if it was dropped to save memory.
    pub unit: Option<Unit>,
}

impl Candidate {
    pub fn read(
        config: &Config,
        path: &Path,
        options: Options,
        origin: Origin,
    ) -> Result<Candidate, String> {
        let unit = parse(config, path, &options)?;
        let export = |(symbol, decl, strength)| (symbol, (strength, unit.place_of(decl)));
        Ok(Candidate {
            path: path.to_owned(),
            options,
            origin,
            products: Vec::new(),
            exports: unit.exports().map(export).collect(),
            mentions: if config.has_database() { unit.mentions() } else { Mentions::default() },
            has_hooks: unit.hooks().count() > 0,
            has_contracts: unit.annotations.as_ref().is_some_and(|found| !found.is_empty()),
            is_harness: unit.is_harness(),
            unit: Some(unit),
        })
    }

    pub fn is_named(&self) -> bool {
        self.origin != Origin::Listed
    }

    pub fn has_start(&self) -> bool {
        STARTS.iter().any(|start| self.exports.contains_key(*start))
    }

    pub fn shares_product_with(&self, other: &Candidate) -> bool {
        self.products.iter().any(|product| product.is_some() && other.products.contains(product))
    }
}

pub fn parse(config: &Config, path: &Path, options: &Options) -> Result<Unit, String> {
    supervised(config, path, || Unit::parse(UnitId(0), path, options))
}

/// Does work that reads a file, within the limits on time and memory.
pub fn supervised<T>(config: &Config, path: &Path, work: impl FnOnce() -> T) -> T {
    config.supervision.reading.during(path.to_owned(), || reading::during(path, work))
}

/// A listed file that cannot be read. Only its text can tell whether that matters.
pub struct Unreadable {
    pub path: PathBuf,
    pub error: String,
    text: Option<String>,
}

impl Unreadable {
    pub fn new(path: &Path, error: String) -> Unreadable {
        let text = std::fs::read(path).ok().map(|bytes| String::from_utf8_lossy(&bytes).into());
        Unreadable { path: path.to_owned(), error, text }
    }

    /// Whether the name is on a line that is not indented, as in nearly every definition.
    pub fn seems_to_define(&self, name: &str) -> bool {
        let mut lines = self.text.iter().flat_map(|text| text.lines());
        lines.any(|line| !line.starts_with([' ', '\t']) && has_word(line, name))
    }

    pub fn may_define(&self, name: &str) -> bool {
        self.text.as_ref().is_none_or(|text| has_word(text, name))
    }

    pub fn has_start(&self) -> bool {
        STARTS.iter().any(|start| self.seems_to_define(start))
    }

    pub fn may_have_hooks(&self) -> bool {
        let words = ["constructor", "destructor", "__constructor__", "__destructor__"];
        let mut lines = self.text.iter().flat_map(|text| text.lines());
        lines.any(|line| {
            line.contains("__attribute") && words.iter().any(|word| has_word(line, word))
        })
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').any(|own| own == word)
}
