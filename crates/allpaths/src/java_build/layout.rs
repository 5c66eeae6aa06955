//! Where a project keeps its files, and whether its build is up to date.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};
use walkdir::WalkDir;

/// The languages that javac cannot compile.
const OTHER_LANGUAGES: [&str; 3] = ["groovy", "kt", "scala"];

pub struct Project {
    pub tool: &'static str,
    /// For a shell. It builds the project, and writes its class path down.
    pub command: String,
    pub modules: Vec<Module>,
    pub javac_options: Vec<String>,
}

pub struct Module {
    pub main: SourceSet,
    pub test: SourceSet,
    /// What the tool has written down, unless the build's files have changed since.
    pub classpath: Option<Vec<PathBuf>>,
    /// Whether the main code may need more than can be told without the tool.
    pub main_needs_tool: bool,
    pub tests_need_tool: bool,
}

impl Module {
    pub fn has_sources(&self) -> bool {
        [&self.main, &self.test].iter().any(|set| set.source_files().next().is_some())
    }

    pub fn needs_tool(&self, with_tests: bool) -> bool {
        self.classpath.is_none() && (self.main_needs_tool || (with_tests && self.tests_need_tool))
    }
}

/// The main code of a module, or its tests. Any of the folders may be missing.
#[derive(Default)]
pub struct SourceSet {
    pub sources: Vec<PathBuf>,
    /// Of sources that the build has written.
    pub generated: Vec<PathBuf>,
    pub resources: Vec<PathBuf>,
    pub classes: Vec<PathBuf>,
    /// Where the build copies the resources to.
    pub built_resources: PathBuf,
    /// Whether it may change them on the way.
    pub filters_resources: bool,
}

impl SourceSet {
    /// The folders that both tools use by default. `name` is `main` or `test`.
    pub fn conventional(module: &Path, name: &str) -> SourceSet {
        let folder = module.join("src").join(name);
        SourceSet {
            sources: ["java", "kotlin", "groovy", "scala"].map(|it| folder.join(it)).into(),
            resources: vec![folder.join("resources")],
            ..SourceSet::default()
        }
    }

    pub fn java_files(&self) -> impl Iterator<Item = PathBuf> {
        let files = files_in(&self.sources).chain(files_in(&self.generated));
        files.map(|(_, file)| file).filter(|file| has_extension(file, &["java"]))
    }

    pub fn class_files(&self) -> impl Iterator<Item = PathBuf> {
        files_in(&self.classes).map(|(_, file)| file).filter(|file| has_extension(file, &["class"]))
    }

    /// Each with its folder.
    fn source_files(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        files_in(&self.sources)
            .filter(|(_, it)| has_extension(it, &["java"]) || has_extension(it, &OTHER_LANGUAGES))
    }

    /// Whether `--entry` may name a class of this set.
    pub fn defines(&self, entry: &str) -> bool {
        let path = entry.split('(').next().unwrap_or(entry);
        let is_named =
            |file: &Path| path.split(['.', '$']).any(|it| file.file_stem() == Some(it.as_ref()));
        self.source_files().any(|(_, file)| is_named(&file))
    }

    /// Whether the build's output is as new as what it is made from, and as the sources of `used`.
    pub fn is_built(&self, used: &[&SourceSet]) -> bool {
        let last_build = self.class_files().filter_map(|file| modified(&file)).max();
        let is_compiled = |(folder, source): (&Path, PathBuf)| {
            // In other languages, a file's classes may be in any package.
            if !has_extension(&source, &["java"]) {
                return modified(&source) <= last_build;
            }
            let class = source.strip_prefix(folder).unwrap_or(&source).with_extension("class");
            let is_new = |classes: &PathBuf| {
                compiled_at(&source, &classes.join(&class)) >= modified(&source)
            };
            source.to_string_lossy().ends_with("-info.java") || self.classes.iter().any(is_new)
        };
        // A build may leave a resource out, but an old copy would hide the new one.
        let is_copied = |(folder, resource): (&Path, PathBuf)| {
            let copy =
                self.built_resources.join(resource.strip_prefix(folder).unwrap_or(&resource));
            match modified(&copy) {
                None => !self.filters_resources || self.built_resources.is_dir(),
                time => time >= modified(&resource),
            }
        };
        let mut others = used.iter().flat_map(|set| set.source_files());
        self.source_files().all(is_compiled)
            && files_in(&self.resources).all(is_copied)
            && (last_build.is_none() || others.all(|(_, file)| modified(&file) <= last_build))
    }

    pub fn why_javac_is_not_enough(&self) -> Option<String> {
        if let Some((_, file)) = self.source_files().find(|it| !has_extension(&it.1, &["java"])) {
            return Some(format!("the project has {}, which is not Java", file.display()));
        }
        let is_filtered = self.filters_resources && files_in(&self.resources).next().is_some();
        is_filtered.then(|| "the project's build changes its resources".to_owned())
    }
}

/// The text of a file that a tool has written, unless one of `inputs` has changed since.
pub fn read_if_current(path: &Path, inputs: &[PathBuf]) -> Option<String> {
    let written = modified(path)?;
    let is_current = inputs.iter().filter_map(|input| modified(input)).all(|time| time <= written);
    if is_current { fs::read_to_string(path).ok() } else { None }
}

/// The words that run `command` in a folder.
pub fn command_in(folder: &Path, command: &str) -> String {
    let name = folder.to_string_lossy();
    match shlex::try_quote(&name) {
        Ok(quoted) if !name.is_empty() => format!("(cd {quoted} && {command})"),
        _ => command.to_owned(),
    }
}

/// The folders within one, in order.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries.map(|entry| folder.join(entry.file_name())).collect();
    found.retain(|path| path.is_dir() && !path.is_symlink());
    found.sort();
    found
}

/// When a source was compiled to `class`. If no class has the source's name, another of the package
/// names it as its source.
fn compiled_at(source: &Path, class: &Path) -> Option<SystemTime> {
    if class.exists() {
        return modified(class);
    }
    let name = source.file_name()?.as_encoded_bytes();
    let constant = [&(name.len() as u16).to_be_bytes(), name].concat();
    let names_it = |bytes: Vec<u8>| bytes.windows(constant.len()).any(|part| part == constant);
    let mut others = fs::read_dir(class.parent()?).ok()?.flatten().map(|entry| entry.path());
    modified(&others.find(|other| fs::read(other).is_ok_and(names_it))?)
}

fn files_in(folders: &[PathBuf]) -> impl Iterator<Item = (&Path, PathBuf)> {
    folders.iter().flat_map(|folder| {
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let files = entries.flatten().filter(|entry| entry.file_type().is_file());
        files.map(|entry| (folder.as_path(), entry.into_path()))
    })
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|own| extensions.iter().any(|extension| own == *extension))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}
