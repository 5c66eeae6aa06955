//! The main section of a jar's manifest, by the JAR File Specification.

use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};

pub(super) const PATH: &str = "META-INF/MANIFEST.MF";

#[derive(Default)]
pub(super) struct Manifest {
    /// A binary name.
    pub main_class: Option<String>,
    /// Where Spring Boot's launcher, which is then the main class, goes on.
    start_class: Option<String>,
    pub is_multi_release: bool,
    /// URLs, relative to the jar.
    class_path: Vec<String>,
}

impl Manifest {
    pub fn parse(bytes: &[u8]) -> Manifest {
        let mut manifest = Manifest::default();
        for header in headers(bytes) {
            let header = String::from_utf8_lossy(&header);
            let Some((name, value)) = header.split_once(": ") else { continue };
            match &*name.to_ascii_lowercase() {
                "main-class" => manifest.main_class = Some(value.trim().replace('.', "/")),
                "start-class" => manifest.start_class = Some(value.trim().replace('.', "/")),
                "multi-release" => manifest.is_multi_release = value.eq_ignore_ascii_case("true"),
                "class-path" => {
                    manifest.class_path =
                        value.split_ascii_whitespace().map(str::to_owned).collect()
                }
                _ => {}
            }
        }
        let launcher = manifest.main_class.as_ref();
        if launcher.is_some_and(|class| class.starts_with("org/springframework/boot/loader/")) {
            manifest.main_class = manifest.start_class.take();
        }
        manifest
    }

    /// The jars and folders that `Class-Path` names. A JVM takes a name for a folder's only if it
    /// ends in a slash.
    pub fn class_path(&self, jar: &Path) -> Vec<PathBuf> {
        let jar = if jar.is_symlink() {
            jar.canonicalize().unwrap_or(jar.to_owned())
        } else {
            jar.to_owned()
        };
        let resolve = |url: &String| {
            let name =
                percent_decode_str(url.strip_prefix("file:").unwrap_or(url)).decode_utf8_lossy();
            let path = jar.parent()?.join(&*name);
            (path.is_dir() == (name.ends_with('/') || matches!(&*name, "." | ".."))).then_some(path)
        };
        self.class_path.iter().filter_map(resolve).collect()
    }
}

/// A line that starts with a space continues the one before, even within a character. An empty line
/// ends the section.
fn headers(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut headers = Vec::<Vec<u8>>::new();
    let lines =
        bytes.split(|byte| *byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    for line in lines.flat_map(|line| line.split(|byte| *byte == b'\r')) {
        match (line, headers.last_mut()) {
            ([], _) => break,
            ([b' ', rest @ ..], Some(header)) => header.extend(rest),
            _ => headers.push(line.to_vec()),
        }
    }
    headers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_main_section_counts_and_its_lines_may_continue() {
        let text = "main-class: app.Ma\r\n in\r\nClass-Path: a%20b.jar\r\n  \
                    lib/c.jar\r\n\r\nMulti-Release: true\r\n";
        let manifest = Manifest::parse(text.as_bytes());
        assert_eq!(manifest.main_class.as_deref(), Some("app/Main"));
        assert_eq!(
            manifest.class_path(Path::new("x/app.jar")),
            [Path::new("x/a b.jar"), Path::new("x/lib/c.jar")]
        );
        assert!(!manifest.is_multi_release);
    }
}
