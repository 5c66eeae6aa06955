//! The files beside the classes that a program can read: on the class path, and in the JDK.

use super::{LoadError, Loader, jar::Jar};
use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use std::{
    fs::File,
    io::{self, Read},
    path::{Component, Path},
};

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
    #[expect(dead_code)]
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
