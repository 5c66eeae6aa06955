//! Finds the installed JDK and reads classes from its image, without starting any of its programs.

use super::{
    LoadError,
    class_file::{Found, NEWEST_VERSION, VERSION_OFFSET},
    modules::Module,
};
use jimage_rs::JImage;
use std::{
    borrow::Cow,
    env, fs,
    path::{Path, PathBuf},
    sync::OnceLock,
};

const OLDEST_RELEASE: u16 = 17;

pub(super) struct Jdk {
    pub home: PathBuf,
    /// Such as 17.
    pub release: u16,
    /// Names the build, and with it what its javac makes of a source.
    pub description: String,
    module_names: Vec<String>,
    modules: OnceLock<Vec<Module>>,
    image: &'static JImage,
}

impl Jdk {
    pub fn find(given: Option<&Path>) -> Result<Jdk, LoadError> {
        let from_variable =
            || env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let from_path =
            || Some(which::which("java").ok()?.canonicalize().ok()?.parent()?.parent()?.to_owned());
        let home = given.map(Path::to_owned).or_else(from_variable).or_else(from_path).ok_or_else(
            || {
                LoadError::Other(
                    "no JDK found: install one, then set JAVA_HOME or pass --java-home".into(),
                )
            },
        )?;
        let description = fs::read_to_string(home.join("release")).map_err(|error| {
            LoadError::file(&home, format!("not a JDK: cannot read its `release` file: {error}"))
        })?;
        let property = |key: &str| {
            description
                .lines()
                .find_map(|line| line.strip_prefix(key))
                .unwrap_or_default()
                .trim_matches('"')
        };
        let version = property("JAVA_VERSION=");
        let supported = OLDEST_RELEASE..=NEWEST_VERSION - VERSION_OFFSET;
        let release = version
            .split(|c: char| !c.is_ascii_digit())
            .next()
            .and_then(|digits| digits.parse().ok());
        let Some(release) = release.filter(|release| supported.contains(release)) else {
            let (oldest, newest) = supported.into_inner();
            let cause =
                format!("a JDK of version \"{version}\"; {oldest} to {newest} are supported");
            return Err(LoadError::file(&home, cause));
        };
        let module_names = property("MODULES=").split(' ').map(str::to_owned).collect();
        let path = home.join("lib/modules");
        let image = JImage::open(&path).map_err(|error| LoadError::file(&path, error))?;
        let image = Box::leak(Box::new(image));
        Ok(Jdk { home, release, description, module_names, modules: OnceLock::new(), image })
    }

    pub fn javac(&self) -> PathBuf {
        self.home.join("bin/javac")
    }

    pub fn class(&self, name: &str) -> Result<Option<Found>, LoadError> {
        let found = self.resource(&format!("{name}.class"))?;
        Ok(found.map(|(module, bytes)| Found { bytes, place: format!("/{module}/{name}.class") }))
    }

    /// The first module that has a file of this name, and the file.
    pub fn resource(&self, name: &str) -> Result<Option<(&str, &'static [u8])>, LoadError> {
        for module in &self.module_names {
            if let Some(bytes) = self.read(module, name)? {
                return Ok(Some((module, bytes)));
            }
        }
        Ok(None)
    }

    pub fn modules(&self) -> &[Module] {
        let parse = |name: &String| Module::parse(self.read(name, "module-info.class").ok()??);
        self.modules.get_or_init(|| self.module_names.iter().filter_map(parse).collect())
    }

    fn read(&self, module: &str, name: &str) -> Result<Option<&'static [u8]>, LoadError> {
        let found = (self.image.find_resource(&format!("/{module}/{name}")))
            .map_err(|error| LoadError::file(&self.home, error))?;
        Ok(found.map(|bytes| match bytes {
            Cow::Borrowed(bytes) => bytes,
            Cow::Owned(bytes) => &*bytes.leak(),
        }))
    }
}
