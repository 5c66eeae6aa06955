//! Sorts the user's inputs into sources, class files and jars, and compiles the sources.

use super::{
    LoadError, cache,
    class_file::Found,
    classpath::ClassPath,
    jar::Jar,
    javac::{self, Source},
    jdk::Jdk,
};
use crate::config::Config;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

/// The place of a class that javac has just made.
const COMPILED: &str = "the sources";
const PROCESSORS: &str = "META-INF/services/javax.annotation.processing.Processor";
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Default)]
pub(super) struct Inputs {
    sources: Vec<Source>,
    classes: FxHashMap<String, Found>,
    jars: Vec<PathBuf>,
    /// The folders that the class files' packages start in.
    roots: Vec<PathBuf>,
    /// The class files that lose to a different class of the same name: each name, and the file's
    /// place.
    pub hidden: Vec<(String, String)>,
}

impl Inputs {
    pub fn gather(paths: &[PathBuf]) -> Result<Inputs, LoadError> {
        let mut inputs = Inputs::default();
        let mut seen = FxHashSet::default();
        for path in paths.iter().filter(|path| path.file_stem() != Some("module-info".as_ref())) {
            if !seen.insert(std::path::absolute(path).map_err(LoadError::io(path))?) {
                continue;
            }
            match path.extension().and_then(OsStr::to_str) {
                Some("java") => inputs.add_source(path)?,
                Some("class") => inputs.add_class(path)?,
                _ => inputs.jars.push(path.clone()),
            }
        }
        Ok(inputs)
    }

    fn add_source(&mut self, path: &Path) -> Result<(), LoadError> {
        let mut text = fs::read(path).map_err(LoadError::io(path))?;
        if text.starts_with(BYTE_ORDER_MARK) {
            text.drain(..BYTE_ORDER_MARK.len());
        }
        self.sources.push(Source { path: path.to_owned(), text });
        Ok(())
    }

    fn add_class(&mut self, path: &Path) -> Result<(), LoadError> {
        let bytes = fs::read(path).map_err(LoadError::io(path))?.leak();
        let found = Found { bytes, place: path.display().to_string() };
        let name = found.parse()?.this_class.to_string();
        let absolute = std::path::absolute(path).map_err(LoadError::io(path))?;
        if absolute.ends_with(format!("{name}.class"))
            && let Some(root) = absolute.ancestors().nth(name.split('/').count())
            && !self.roots.iter().any(|known| known == root)
        {
            self.roots.push(root.to_owned());
        }
        match self.classes.get(&name) {
            Some(first) if first.bytes != found.bytes => self.hidden.push((name, found.place)),
            Some(_) => {}
            None => drop(self.classes.insert(name, found)),
        }
        Ok(())
    }

    /// What the inputs put on the class path. Through its root, a class file finds its nested
    /// classes.
    pub fn classpath(&self) -> Vec<PathBuf> {
        [&self.jars[..], &self.roots].concat()
    }

    pub fn jars(&self) -> &[PathBuf] {
        &self.jars
    }

    /// A class that a source defines wins over a class file, which may be stale.
    pub fn compile(
        &mut self,
        jdk: &Jdk,
        classpath: &ClassPath,
        config: &Config,
    ) -> Result<(), LoadError> {
        if self.sources.is_empty() {
            return Ok(());
        }
        let mut key = javac::key(jdk, &self.sources);
        let options = &config.javac_options;
        options.iter().for_each(|option| key.add(option));
        classpath.add_to(&mut key)?;
        let compiled = cache::cached(&key, || {
            javac::compile(jdk, &self.sources, classpath, options, &config.supervision)
                .map_err(|error| with_note_on_processors(error, classpath, options))
        })?;
        for (name, bytes) in compiled {
            let stale =
                self.classes.insert(name.to_owned(), Found { bytes, place: COMPILED.to_owned() });
            self.hidden.extend(
                stale
                    .filter(|stale| stale.bytes != bytes)
                    .map(|stale| (name.to_owned(), stale.place)),
            );
        }
        Ok(())
    }

    pub fn class(&self, name: &str) -> Option<Found> {
        self.classes.get(name).cloned()
    }

    pub fn class_names(&self) -> impl Iterator<Item = String> {
        self.classes.keys().cloned()
    }

    pub fn source_paths(&self) -> impl Iterator<Item = &Path> {
        self.sources.iter().map(|source| &*source.path)
    }

    pub fn source(&self, relative: &Path) -> Option<&PathBuf> {
        let paths = || self.sources.iter().map(|source| &source.path);
        // Not every source lies in its package's folder. The one nearest the top is the likeliest.
        let in_package = paths()
            .filter(|path| path.ends_with(relative))
            .min_by_key(|path| path.components().count());
        in_package.or_else(|| paths().find(|path| path.file_name() == relative.file_name()))
    }
}

/// Sources that need an annotation processor, such as Lombok, compile only with it.
fn with_note_on_processors(
    error: LoadError,
    classpath: &ClassPath,
    options: &[String],
) -> LoadError {
    let has_processor = |jar: &Jar| matches!(jar.read(PROCESSORS, 0), Ok(Some(_)));
    let processor = classpath.roots().find(|(_, jar)| jar.is_some_and(has_processor));
    match (error, processor) {
        (LoadError::Other(log), Some((path, _)))
            if !options.iter().any(|it| it.starts_with("-proc")) =>
        {
            LoadError::Other(format!(
                "{log}\nnote: {} has an annotation processor, which was not run. If the sources \
                 need it, verify the classes that your build makes.",
                path.display()
            ))
        }
        (error, _) => error,
    }
}
