//! The files beside the classes that a program can read: on the class path, and in the JDK.

use super::{LoadError, Loader, cache::Key, jar::Jar, manifest, modules::Module};
use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use std::{
    fs::File,
    io::{self, Read},
    path::{Component, Path, PathBuf},
};
use walkdir::WalkDir;

const LARGEST_RESOURCE: u64 = 64 << 20;
/// What a class loader escapes in the path of a URL.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b';')
    .add(b'<')
    .add(b'=')
    .add(b'>')
    .add(b'?')
    .add(b'[')
    .add(b'\\')
    .add(b']')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub(crate) struct Resource {
    pub url: String,
    /// `None` for a folder.
    pub bytes: Option<Vec<u8>>,
}

impl Loader {
    /// Every file or folder of this name on the class path, in order.
    pub fn resources(&self, name: &str) -> Result<Vec<Resource>, LoadError> {
        let mut found = Vec::new();
        for (root, jar) in self.classpath.roots() {
            let resource = match jar {
                Some(jar) => in_jar(root, jar, name),
                None => in_folder(root, name),
            };
            found.extend(resource.map_err(LoadError::io(&root.join(name)))?);
        }
        Ok(found)
    }

    /// Adds the files in the folders of the class path, but for one that holds the working folder,
    /// where a run leaves its own results.
    pub(super) fn add_resources_to(&self, key: &mut Key) {
        let working = std::env::current_dir().unwrap_or_default();
        for (root, jar) in self.classpath.roots() {
            if jar.is_some() || working.starts_with(root) {
                continue;
            }
            for entry in WalkDir::new(root).sort_by_file_name().into_iter().flatten() {
                let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
                if let Ok(Some(Resource { bytes: Some(bytes), .. })) =
                    in_folder(root, &name.to_string_lossy())
                {
                    key.add(name.as_os_str().as_encoded_bytes());
                    key.add(bytes);
                }
            }
        }
    }

    /// A folder of sources that has a file of this name. A build may put it on the class path, or
    /// may not.
    pub fn source_folder_with(&self, name: &str) -> Option<PathBuf> {
        let mut packages: Vec<_> = self.inputs.class_names().collect();
        packages.iter_mut().for_each(|class| class.truncate(class.rfind('/').unwrap_or(0)));
        packages.sort_unstable();
        packages.dedup();
        let mut folders: Vec<_> = self.inputs.source_paths().filter_map(Path::parent).collect();
        folders.dedup();
        folders.into_iter().find_map(|folder| {
            let fitting = packages.iter().map(Path::new).filter(|it| folder.ends_with(it));
            let root = folder.ancestors().nth(fitting.map(|it| it.iter().count()).max()?)?;
            let root = if root.as_os_str().is_empty() { Path::new(".") } else { root };
            (stays_inside(name) && root.join(name).is_file()).then(|| root.to_owned())
        })
    }

    /// The manifest of the jar that a class comes from.
    pub fn manifest_beside(&self, class: &str) -> Result<Option<Vec<u8>>, LoadError> {
        let found = self.resources(&format!("{class}.class"))?;
        let first = found.first().filter(|_| !self.is_loose(class));
        let Some((jar, _)) = first.and_then(|it| it.url.split_once("!/")) else { return Ok(None) };
        let mut manifests = self.resources(manifest::PATH)?.into_iter();
        Ok(manifests.find(|it| it.url.starts_with(&format!("{jar}!/"))).and_then(|it| it.bytes))
    }

    /// A file or a folder below `java.home`.
    pub fn jdk_file(&self, name: &str) -> Result<Option<Resource>, LoadError> {
        in_folder(&self.jdk.home, name).map_err(LoadError::io(&self.jdk.home.join(name)))
    }

    /// A file in the JDK's image, and the module that it is in.
    pub fn jdk_resource(&self, name: &str) -> Result<Option<(&str, &'static [u8])>, LoadError> {
        self.jdk.resource(name)
    }

    pub fn jdk_modules(&self) -> &[Module] {
        self.jdk.modules()
    }
}

fn in_jar(path: &Path, jar: &Jar, name: &str) -> io::Result<Option<Resource>> {
    let url = format!("jar:file:{}!/{}", escaped(path), escaped(name.as_ref()));
    let folder = format!("{}/", name.trim_end_matches('/'));
    if jar.read(&folder, 0)?.is_some() {
        return Ok(Some(Resource { url, bytes: None }));
    }
    jar.read(name, LARGEST_RESOURCE + 1)?.map(|bytes| file(url, bytes)).transpose()
}

fn in_folder(root: &Path, name: &str) -> io::Result<Option<Resource>> {
    if !stays_inside(name) {
        return Ok(None);
    }
    let path = root.join(name);
    let url = format!("file:{}", escaped(&path));
    if !path.is_file() {
        return Ok(path.is_dir().then_some(Resource { url, bytes: None }));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST_RESOURCE + 1).read_to_end(&mut bytes)?;
    file(url, bytes).map(Some)
}

fn file(url: String, bytes: Vec<u8>) -> io::Result<Resource> {
    if bytes.len() as u64 > LARGEST_RESOURCE {
        let cause = format!("a resource of more than {} MiB", LARGEST_RESOURCE >> 20);
        return Err(io::Error::other(cause));
    }
    Ok(Resource { url, bytes: Some(bytes) })
}

/// A class loader finds nothing outside its folder, and the program must read nothing else.
fn stays_inside(name: &str) -> bool {
    let deeper = |depth: usize, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    Path::new(name).components().try_fold(0, deeper).is_some()
}

fn escaped(path: &Path) -> String {
    percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string()
}
