//! A jar, as a JVM of one release sees it.

use super::{
    LoadError,
    manifest::{self, Manifest},
};
use parking_lot::Mutex;
use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
};
use zip::ZipArchive;

/// The folder with a multi-release jar's classes for each release.
const VERSIONS: &str = "META-INF/versions/";
/// The oldest release whose folder a JVM looks in.
const FIRST_VERSION: u16 = 8;
const LARGEST_MANIFEST: u64 = 16 << 20;

pub(super) struct Jar {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    pub manifest: Manifest,
    /// The folders that a class is looked for in. The last is the top one.
    folders: Vec<String>,
}

impl Jar {
    pub fn open(path: &Path, release: u16) -> Result<Jar, LoadError> {
        let file = BufReader::new(File::open(path).map_err(LoadError::io(path))?);
        let archive = ZipArchive::new(file)
            .map_err(|error| LoadError::file(path, format!("not a jar: {error}")))?;
        let name =
            archive.file_names().flatten().find(|name| name.eq_ignore_ascii_case(manifest::PATH));
        let name = name.map(|name| name.to_string());
        let mut jar = Jar {
            archive: archive.into(),
            manifest: Manifest::default(),
            folders: vec![String::new()],
        };
        if let Some(name) = name {
            let bytes =
                jar.read(&name, LARGEST_MANIFEST).map_err(LoadError::io(&path.join(&name)))?;
            jar.manifest = Manifest::parse(&bytes.unwrap_or_default());
        }
        if jar.manifest.is_multi_release {
            jar.folders.splice(
                ..0,
                (FIRST_VERSION..=release).rev().map(|version| format!("{VERSIONS}{version}/")),
            );
        }
        Ok(jar)
    }

    /// Reads at most `limit` bytes of an entry.
    pub fn read(&self, relative: &str, limit: u64) -> io::Result<Option<Vec<u8>>> {
        let mut archive = self.archive.lock();
        let found = self
            .folders
            .iter()
            .find_map(|folder| archive.index_for_name(&format!("{folder}{relative}")));
        let Some(index) = found else { return Ok(None) };
        let mut bytes = Vec::new();
        archive.by_index(index)?.take(limit).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Binary names, in order.
    pub fn classes(&self) -> Vec<String> {
        let mut names = Vec::new();
        for entry in self.archive.lock().file_names().flatten() {
            let name = self
                .folders
                .iter()
                .find_map(|folder| entry.strip_prefix(folder)?.strip_suffix(".class"));
            // No class has a hyphen in its name, unlike `META-INF` and `module-info`.
            names.extend(name.filter(|name| !name.contains('-')).map(str::to_owned));
        }
        names.sort();
        names.dedup();
        names
    }

    /// The bytes of the jar's directory, which holds a checksum of each entry.
    pub fn directory(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        file.seek(SeekFrom::Start(self.archive.lock().central_directory_start()))?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
