//! The class path: folders and jars, searched in order, and read a class at a time.

use super::{LoadError, cache::Key, class_file::Found, jar::Jar};
use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_128;

/// Far above any class that javac writes. It bounds what a jar's entry may expand to.
const LARGEST_CLASS: u64 = 64 << 20;
/// For all the classes that are read, which stay in memory.
const LARGEST_TOTAL: usize = 512 << 20;

struct Entry {
    path: PathBuf,
    /// Tells when two paths name one entry.
    canonical: PathBuf,
    /// `None` for a folder.
    jar: Option<Jar>,
}

#[derive(Default)]
pub(super) struct ClassPath {
    entries: Vec<Entry>,
    /// For each entry that is missing or is no jar, why it was passed over.
    pub skipped: Vec<LoadError>,
    bytes_read: AtomicUsize,
}

impl ClassPath {
    /// The inputs must be readable. The other entries are taken as `java` takes them: `lib/*`
    /// stands for the jars in `lib`, and one that cannot be opened holds no classes.
    pub fn open(
        inputs: &[PathBuf],
        others: &[PathBuf],
        release: u16,
    ) -> Result<ClassPath, LoadError> {
        let mut classpath = ClassPath::default();
        for path in inputs {
            classpath.add(path, release)?;
        }
        for path in others {
            if path.ends_with("*") {
                match files(&path.with_file_name("."), 1, &["jar", "JAR"]) {
                    Ok(jars) => jars.iter().for_each(|jar| classpath.add_or_skip(jar, release)),
                    Err(error) => classpath.skipped.push(error),
                }
            } else {
                classpath.add_or_skip(path, release);
            }
        }
        Ok(classpath)
    }

    /// What a jar holds, or its manifest adds, comes right after that jar.
    fn add(&mut self, path: &Path, release: u16) -> Result<(), LoadError> {
        let canonical = path.canonicalize().map_err(LoadError::io(path))?;
        if self.entries.iter().any(|entry| entry.canonical == canonical) {
            return Ok(());
        }
        let jar = if path.is_dir() { None } else { Some(Jar::open(path, release)?) };
        let named = jar.as_ref().map(|jar| jar.manifest.class_path(path)).unwrap_or_default();
        let libraries = jar.as_ref().map(|jar| jar.libraries(&canonical, release));
        self.entries.push(Entry { path: path.to_owned(), canonical, jar });
        for library in libraries.into_iter().flatten() {
            let (path, jar) = library?;
            self.entries.push(Entry { canonical: path.clone(), path, jar: Some(jar) });
        }
        // Libraries often name jars that they can do without.
        named.iter().filter(|path| path.exists()).for_each(|path| self.add_or_skip(path, release));
        Ok(())
    }

    fn add_or_skip(&mut self, path: &Path, release: u16) {
        if let Err(error) = self.add(path, release) {
            self.skipped.push(error);
        }
    }

    /// Absolute paths for javac. What it could not find is unpacked below `scratch`.
    pub fn on_disk(&self, scratch: &Path) -> io::Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for Entry { path, jar, .. } in &self.entries {
            match jar {
                Some(jar) if !jar.is_plain() => {
                    let folder = scratch.join(paths.len().to_string());
                    jar.unpack(&folder, LARGEST_CLASS)?;
                    paths.push(folder);
                }
                _ => paths.push(std::path::absolute(path)?),
            }
        }
        Ok(paths)
    }

    /// Each entry's canonical path, and its jar if it is no folder.
    pub fn roots(&self) -> impl Iterator<Item = (&Path, Option<&Jar>)> {
        self.entries.iter().map(|entry| (&*entry.canonical, entry.jar.as_ref()))
    }

    /// Adds the content of every class.
    pub fn add_to(&self, key: &mut Key) -> Result<(), LoadError> {
        for Entry { path, jar, .. } in &self.entries {
            if let Some(jar) = jar {
                key.add(&jar.directory);
                continue;
            }
            for class in files(path, usize::MAX, &["class"])? {
                key.add(class.strip_prefix(path).unwrap_or(&class).as_os_str().as_encoded_bytes());
                key.add(xxh3_128(&fs::read(&class).map_err(LoadError::io(&class))?).to_le_bytes());
            }
        }
        Ok(())
    }

    pub fn class(&self, name: &str) -> Result<Option<Found>, LoadError> {
        let relative = format!("{name}.class");
        let found = self.entries.iter().find_map(|entry| entry.read(&relative).transpose());
        let Some(found) = found.transpose()? else { return Ok(None) };
        let earlier = self.bytes_read.fetch_add(found.bytes.len(), Relaxed);
        if earlier + found.bytes.len() > LARGEST_TOTAL {
            let cause =
                format!("the classes read so far hold more than {} MiB", LARGEST_TOTAL >> 20);
            return Err(LoadError::File { place: found.place, cause });
        }
        Ok(Some(found))
    }

    /// Those of the entries that are among `paths`, in the order that they are searched.
    pub fn jars_among(&self, paths: &[PathBuf]) -> Vec<(&Path, &Jar)> {
        let wanted: Vec<_> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let entries = self.entries.iter().filter(|entry| wanted.contains(&entry.canonical));
        entries.filter_map(|entry| Some((&*entry.path, entry.jar.as_ref()?))).collect()
    }
}

impl Entry {
    fn read(&self, relative: &str) -> Result<Option<Found>, LoadError> {
        let path = self.path.join(relative);
        let bytes = match &self.jar {
            Some(jar) => jar.read(relative, LARGEST_CLASS + 1),
            None if !path.is_file() => Ok(None),
            None => {
                let mut bytes = Vec::new();
                File::open(&path)
                    .and_then(|file| file.take(LARGEST_CLASS + 1).read_to_end(&mut bytes))
                    .map(|_| Some(bytes))
            }
        };
        let Some(bytes) = bytes.map_err(LoadError::io(&path))? else { return Ok(None) };
        if bytes.len() as u64 > LARGEST_CLASS {
            return Err(LoadError::file(
                &path,
                format!("a class file of more than {} MiB", LARGEST_CLASS >> 20),
            ));
        }
        Ok(Some(Found { bytes: bytes.leak(), place: path.display().to_string() }))
    }
}

fn files(folder: &Path, depth: usize, extensions: &[&str]) -> Result<Vec<PathBuf>, LoadError> {
    let mut found = Vec::new();
    for entry in WalkDir::new(folder).max_depth(depth).follow_links(depth > 1).sort_by_file_name() {
        let path = entry.map_err(|error| LoadError::Other(error.to_string()))?.into_path();
        if extensions.iter().any(|extension| path.extension() == Some(extension.as_ref())) {
            found.push(path);
        }
    }
    Ok(found)
}
