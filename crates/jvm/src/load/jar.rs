//! A jar, as a JVM of one release sees it.

use super::{
    LoadError,
    manifest::{self, Manifest},
};
use parking_lot::Mutex;
use std::{
    fs::{self, File},
    io::{self, BufReader, Cursor, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};
use zip::ZipArchive;

/// The folder with a multi-release jar's classes for each release.
const VERSIONS: &str = "META-INF/versions/";
/// The oldest release whose folder a JVM looks in.
const FIRST_VERSION: u16 = 8;
const LARGEST_MANIFEST: u64 = 16 << 20;
/// For a jar within another, which is held in memory.
const LARGEST_NESTED: u64 = 256 << 20;
/// The folders in which an application of Spring Boot, or a web application, keeps its `classes`
/// and its `lib`.
const APPLICATIONS: [&str; 2] = ["BOOT-INF/", "WEB-INF/"];

trait Source: Read + Seek + Send {}
impl<T: Read + Seek + Send> Source for T {}

pub(super) struct Jar {
    archive: Mutex<ZipArchive<Box<dyn Source>>>,
    /// The bytes of its directory, which holds a checksum of each entry.
    pub directory: Vec<u8>,
    /// One of `APPLICATIONS`, if it is one.
    application: Option<&'static str>,
    is_nested: bool,
    pub manifest: Manifest,
    /// The folders that a class is looked for in. The last is the top one.
    folders: Vec<String>,
}

impl Jar {
    pub fn open(path: &Path, release: u16) -> Result<Jar, LoadError> {
        let file = BufReader::new(File::open(path).map_err(LoadError::io(path))?);
        Jar::read_from(Box::new(file), path, release)
    }

    fn read_from(mut source: Box<dyn Source>, path: &Path, release: u16) -> Result<Jar, LoadError> {
        let not_a_jar = |error| LoadError::file(path, format!("not a jar: {error}"));
        let start = ZipArchive::new(&mut source).map_err(not_a_jar)?.central_directory_start();
        let mut directory = Vec::new();
        source.seek(SeekFrom::Start(start)).map_err(LoadError::io(path))?;
        source.read_to_end(&mut directory).map_err(LoadError::io(path))?;
        let archive = ZipArchive::new(source).map_err(not_a_jar)?;
        let has_classes_in = |folder: &&str| {
            let classes = format!("{folder}classes/");
            archive.file_names().flatten().any(|name| name.starts_with(&classes))
        };
        let application = APPLICATIONS.into_iter().find(has_classes_in);
        let name =
            archive.file_names().flatten().find(|name| name.eq_ignore_ascii_case(manifest::PATH));
        let name = name.map(|name| name.to_string());
        let mut jar = Jar {
            archive: archive.into(),
            directory,
            application,
            is_nested: false,
            manifest: Manifest::default(),
            folders: vec![String::new()],
        };
        if let Some(name) = name {
            let bytes =
                jar.read(&name, LARGEST_MANIFEST).map_err(LoadError::io(&path.join(&name)))?;
            jar.manifest = Manifest::parse(&bytes.unwrap_or_default());
        }
        if let Some(folder) = application {
            jar.folders.insert(0, format!("{folder}classes/"));
        } else if jar.manifest.is_multi_release {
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
        // The classes at the top of an application only launch it.
        let folders = if self.application.is_some() { &self.folders[..1] } else { &self.folders };
        let mut names = Vec::new();
        for entry in self.archive.lock().file_names().flatten() {
            let name = folders
                .iter()
                .find_map(|folder| entry.strip_prefix(folder)?.strip_suffix(".class"));
            // No class has a hyphen in its name, unlike `META-INF` and `module-info`.
            names.extend(name.filter(|name| !name.contains('-')).map(str::to_owned));
        }
        names.sort();
        names.dedup();
        names
    }

    /// The jars that an application holds, in order, each with a path that goes through its own.
    pub fn libraries(&self, path: &Path, release: u16) -> Vec<Result<(PathBuf, Jar), LoadError>> {
        let Some(folder) = self.application else { return Vec::new() };
        let lib = format!("{folder}lib/");
        let archive = self.archive.lock();
        let names = archive.file_names().flatten().map(|name| name.to_string());
        let names: Vec<_> =
            names.filter(|it| it.starts_with(&lib) && it.ends_with(".jar")).collect();
        drop(archive);
        let open = |name: String| {
            let path = path.join(&name);
            let bytes = self.read(&name, LARGEST_NESTED).map_err(LoadError::io(&path))?;
            let source = Box::new(Cursor::new(bytes.unwrap_or_default()));
            let jar = Jar { is_nested: true, ..Jar::read_from(source, &path, release)? };
            Ok((path, jar))
        };
        names.into_iter().map(open).collect()
    }

    /// Whether javac finds its classes when given its path.
    pub fn is_plain(&self) -> bool {
        self.application.is_none() && !self.is_nested
    }

    /// Writes its classes into a folder, each of at most `limit` bytes.
    pub fn unpack(&self, folder: &Path, limit: u64) -> io::Result<()> {
        // No class has a dot or an empty part in its name, and such a name could leave the folder.
        let is_class = |name: &String| !name.contains('.') && !name.split('/').any(str::is_empty);
        for name in self.classes().into_iter().filter(is_class).map(|name| name + ".class") {
            let path = folder.join(&name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, self.read(&name, limit)?.unwrap_or_default())?;
        }
        Ok(())
    }
}
