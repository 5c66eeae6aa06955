//! Finds the bytes of classes: in the inputs, in the JDK, on the class path and among the models.
//!
//! Classes are never unloaded, so their bytes are leaked and every name in them is a
//! `&'static str`.

mod attributes;
mod cache;
mod class_file;
mod classpath;
mod error;
mod inputs;
mod jar;
mod javac;
mod jdk;
mod manifest;
mod models;
mod modules;
mod pool;
mod resources;

pub(crate) use attributes::{Attributes, Holder};
pub(crate) use class_file::Parsed;
pub(crate) use error::LoadError;
pub use javac::SUPPLIED_SOURCES;

use crate::{config::Config, descriptor};
use classpath::ClassPath;
use inputs::Inputs;
use jdk::Jdk;
use models::Models;
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::OnceLock,
};

/// Who wrote a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The inputs and the class path.
    User,
    Jdk,
    Model,
}

pub(crate) struct Loader {
    jdk: Jdk,
    models: Models,
    inputs: Inputs,
    classpath: ClassPath,
    sourcepath: Vec<PathBuf>,
    /// The bytes of the input classes, once anyone has searched them.
    searched: OnceLock<Vec<(String, &'static [u8])>>,
}

impl Loader {
    pub fn open(config: &Config) -> Result<Loader, LoadError> {
        let mut inputs = Inputs::gather(&config.inputs)?;
        let jdk = Jdk::find(config.java_home.as_deref())?;
        let classpath = ClassPath::open(&inputs.classpath(), &config.classpath, jdk.release)?;
        inputs.compile(&jdk, &classpath, config)?;
        let models = Models::load(&jdk, &config.supervision)?;
        let (sourcepath, searched) = (config.sourcepath.clone(), OnceLock::new());
        Ok(Loader { jdk, models, inputs, classpath, sourcepath, searched })
    }

    /// The class with this binary name, such as `java/lang/String`.
    pub fn class(&self, name: &str) -> Result<Option<(Parsed, Origin)>, LoadError> {
        let (found, origin) = if let Some(found) = self.inputs.class(name) {
            (found, Origin::User)
        } else if let Some(found) = self.models.helper(name) {
            (found, Origin::Model)
        } else if let Some(found) = self.jdk.class(name)? {
            (found, Origin::Jdk)
        } else if let Some(found) = self.classpath.class(name)? {
            (found, Origin::User)
        } else if let Some(found) = self.models.patch(name) {
            (found, Origin::Model)
        } else {
            return Ok(None);
        };
        let file = found.parse()?;
        if &*file.this_class != name {
            let cause = format!("holds the class {}, not {name}", file.this_class);
            return Err(LoadError::File { place: found.place, cause });
        }
        Ok(Some((Box::leak(Box::new(file)), origin)))
    }

    /// The model whose members replace those of the JDK's class.
    pub fn patch(&self, name: &str) -> Result<Option<Parsed>, LoadError> {
        self.models.patch(name).map(|found| Ok(&*Box::leak(Box::new(found.parse()?)))).transpose()
    }

    /// The classes of the inputs, in order of name.
    pub fn input_classes(&self) -> Vec<String> {
        let jars = self.classpath.jars_among(self.inputs.jars());
        let mut names: Vec<_> = self
            .inputs
            .class_names()
            .chain(jars.iter().flat_map(|(_, jar)| jar.classes()))
            .collect();
        names.sort();
        names.dedup();
        names
    }

    /// The input classes that hold this text. That takes far less than to parse a whole jar.
    pub fn inputs_with(&self, text: &str) -> impl Iterator<Item = &str> {
        let read = |name: String| {
            let found = self.inputs.class(&name).or_else(|| self.classpath.class(&name).ok()?)?;
            Some((name, found.bytes))
        };
        let all = self
            .searched
            .get_or_init(|| self.input_classes().into_iter().filter_map(read).collect());
        let finder = memchr::memmem::Finder::new(text).into_owned();
        all.iter().filter(move |it| finder.find(it.1).is_some()).map(|it| &*it.0)
    }

    /// Whether a source or a class file among the inputs defines the class, and not a jar.
    pub fn is_loose(&self, name: &str) -> bool {
        self.inputs.class(name).is_some()
    }

    /// What the manifests of the input jars give as `Main-Class`.
    pub fn main_classes(&self) -> Vec<String> {
        let jars = self.classpath.jars_among(self.inputs.jars());
        jars.iter().filter_map(|(_, jar)| jar.manifest.main_class.clone()).collect()
    }

    /// Sentences for the report, on the entries of the class path and the classes of the inputs
    /// that are not used.
    pub fn omissions(&self) -> Vec<String> {
        let mut places = BTreeMap::new();
        for name in self.inputs.class_names() {
            places.extend(self.inputs.class(&name).map(|found| (name, found.place)));
        }
        let mut hidden = self.inputs.hidden.clone();
        for (path, jar) in self.classpath.jars_among(self.inputs.jars()) {
            for name in jar.classes() {
                match places.contains_key(&name) {
                    true => hidden.push((name, path.display().to_string())),
                    false => drop(places.insert(name, path.display().to_string())),
                }
            }
        }
        hidden.sort();
        let mut clashes = BTreeMap::<_, Vec<_>>::new();
        for (name, loser) in &hidden {
            clashes.entry((&places[name], loser)).or_default().push(descriptor::source_name(name));
        }
        let clashes = clashes.into_iter().map(|((winner, loser), names)| {
            let more = if names.len() > 1 {
                format!(" and {} more", names.len() - 1)
            } else {
                String::new()
            };
            format!(
                "two inputs define {}{more}: the class in {winner} is meant, and not that in \
                 {loser}",
                names[0]
            )
        });
        let skipped = self.classpath.skipped.iter();
        clashes
            .chain(
                skipped.map(|why| format!("an entry of the class path holds no classes ({why})")),
            )
            .collect()
    }

    pub fn java_home(&self) -> PathBuf {
        self.jdk.home.canonicalize().unwrap_or_else(|_| self.jdk.home.clone())
    }

    /// Covers the JDK's build, and every class and resource of the user's.
    pub fn digest(&self) -> u128 {
        let mut key = cache::Key::default();
        key.add(&self.jdk.description);
        self.input_classes()
            .iter()
            .filter_map(|name| self.inputs.class(name))
            .for_each(|found| key.add(found.bytes));
        if let Err(error) = self.classpath.add_to(&mut key) {
            key.add(error.to_string());
        }
        self.add_resources_to(&mut key);
        key.digest()
    }

    /// The source that a class was compiled from, given its package's folder and its `SourceFile`.
    pub fn source(&self, relative: &Path) -> Option<PathBuf> {
        let mut listed = self.sourcepath.iter().map(|folder| folder.join(relative));
        listed.find(|path| path.is_file()).or_else(|| self.inputs.source(relative).cloned())
    }
}
