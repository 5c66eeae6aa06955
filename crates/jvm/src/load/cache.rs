//! Keeps javac's output in the user's cache folder, one file for each compilation, named by a hash
//! of what went in.
//!
//! An entry appears by a rename and carries a checksum, so a reader sees a whole one or none. A
//! cache that cannot be read or written costs time and nothing else.

use super::LoadError;
use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

const FORMAT_VERSION: u32 = 1;

/// Class files by binary name.
pub(super) type Compiled = Vec<(&'static str, &'static [u8])>;

#[derive(Default)]
pub(super) struct Key(Xxh3);

impl Key {
    pub fn add(&mut self, part: impl AsRef<[u8]>) {
        self.0.update(&(part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part.as_ref());
    }

    pub fn digest(&self) -> u128 {
        self.0.digest128()
    }
}

pub(super) fn cached(
    key: &Key,
    compile: impl FnOnce() -> Result<Compiled, LoadError>,
) -> Result<Compiled, LoadError> {
    match folder() {
        Some(folder) => cached_in(&folder, key, compile),
        None => compile(),
    }
}

fn folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("allpaths/javac"))
}

fn cached_in(
    folder: &Path,
    key: &Key,
    compile: impl FnOnce() -> Result<Compiled, LoadError>,
) -> Result<Compiled, LoadError> {
    let entry = folder.join(format!("{:032x}", key.digest()));
    if let Some(compiled) = read(&entry) {
        return Ok(compiled);
    }
    // Runs that start together wait for the first, and do not all compile the same.
    let lock_path = entry.with_extension("lock");
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(&lock_path));
    let _ = lock.as_ref().map(File::lock);
    let compiled = read(&entry).map_or_else(
        || {
            compile().inspect(|compiled| {
                let _ = write(folder, &entry, compiled);
            })
        },
        Ok,
    );
    let _ = fs::remove_file(lock_path);
    compiled
}

fn read(entry: &Path) -> Option<Compiled> {
    let (version, checksum, body): (u32, u64, &[u8]) =
        postcard::from_bytes(fs::read(entry).ok()?.leak()).ok()?;
    (version == FORMAT_VERSION && checksum == xxh3_64(body))
        .then(|| postcard::from_bytes(body).ok())?
}

fn write(folder: &Path, entry: &Path, compiled: &Compiled) -> io::Result<()> {
    let body = postcard::to_stdvec(compiled).map_err(io::Error::other)?;
    let bytes =
        postcard::to_stdvec(&(FORMAT_VERSION, xxh3_64(&body), &body)).map_err(io::Error::other)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(&bytes)?;
    file.persist(entry)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks one key up, and tells whether that had to compile.
    fn compiles(folder: &Path) -> bool {
        let (expected, mut has_compiled) = (vec![("Main", &b"code"[..])], false);
        let compiled = cached_in(folder, &Key::default(), || {
            has_compiled = true;
            Ok(expected.clone())
        });
        assert_eq!(compiled.unwrap(), expected);
        has_compiled
    }

    #[test]
    fn a_damaged_entry_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        assert!(compiles(folder.path()));
        assert!(!compiles(folder.path()));
        let entry = fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
        let whole = fs::read(&entry).unwrap();
        for at in 0..whole.len() {
            let mut flipped = whole.clone();
            flipped[at] ^= 1;
            for damaged in [&flipped, &whole[..at]] {
                fs::write(&entry, damaged).unwrap();
                assert!(compiles(folder.path()));
                assert!(!compiles(folder.path()));
            }
        }
    }

    #[test]
    fn a_folder_that_cannot_be_made_only_costs_time() {
        let file = NamedTempFile::new().unwrap();
        assert!(compiles(&file.path().join("cache")));
        assert!(compiles(&file.path().join("cache")));
    }
}
