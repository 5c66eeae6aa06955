//! Finds a Gradle project's files. Its scripts are programs, so all but the plainest need Gradle to
//! describe them, by the task of `allpaths.gradle`.

use super::layout::{Module, Project, SourceSet, command_in, read_if_current, subfolders};
use anyhow::{Context, Result};
use std::{
    fs,
    path::{Path, PathBuf},
};

pub const SCRIPT: &str = include_str!("allpaths.gradle");
const LAYOUT: &str = "build/allpaths.layout";
const BUILD_FILES: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const SETTINGS_FILES: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
/// These bear on every module too.
const SHARED_FILES: [&str; 2] = ["gradle.properties", "gradle/libs.versions.toml"];
/// These hold plugins for the build, and nothing to verify.
const PLUGIN_FOLDERS: [&str; 2] = ["buildSrc", "build-logic"];
/// A script with none of these has no dependencies, and the conventional folders.
const TELLING_WORDS: [&str; 5] =
    ["apply from", "apply(from", "dependencies", "processResources", "sourceSets"];

pub fn is_project(folder: &Path) -> bool {
    has_any(folder, &BUILD_FILES) || has_any(folder, &SETTINGS_FILES)
}

pub fn read(folder: &Path) -> Result<Project> {
    let top = top_of(folder);
    let shared = [BUILD_FILES, SETTINGS_FILES, SHARED_FILES].concat();
    let shared: Vec<_> = shared.iter().map(|name| top.join(name)).collect();
    let has_plugins = PLUGIN_FOLDERS.iter().any(|name| top.join(name).is_dir());
    let mut folders = Vec::new();
    add_module_folders(folder, &mut folders);
    // Gradle lists the projects of the build, and a folder of examples may be none of them.
    if let Some(layout) = read_if_current(&top.join(LAYOUT), &shared) {
        let projects = Vec::from_iter(listed(&layout, "project").into_iter().filter_map(canonical));
        folders.retain(|it| canonical(it.clone()).is_some_and(|it| projects.contains(&it)));
    }
    let mut modules = Vec::new();
    for folder in &folders {
        let files = [&shared[..], &BUILD_FILES.map(|name| folder.join(name))].concat();
        modules.push(module(folder, &files, has_plugins)?);
    }
    let gradle = if top.join("gradlew").is_file() { "./gradlew" } else { "gradle" };
    let command =
        format!("allpaths export gradle build && {gradle} -I build/allpaths.gradle allpathsLayout");
    let command = command_in(&top, &command);
    Ok(Project { tool: "Gradle", command, modules, javac_options: Vec::new() })
}

/// The nearest folder with settings, from this one upwards.
fn top_of(folder: &Path) -> PathBuf {
    let depth = canonical(folder.to_owned()).map_or(0, |it| it.iter().count());
    let upwards = std::iter::successors(Some(folder.to_owned()), |below| Some(below.join("..")));
    upwards.take(depth).find(|it| has_any(it, &SETTINGS_FILES)).unwrap_or(folder.to_owned())
}

fn add_module_folders(folder: &Path, found: &mut Vec<PathBuf>) {
    if has_any(folder, &BUILD_FILES) || folder.join("src/main/java").is_dir() {
        found.push(folder.to_owned());
    }
    for below in subfolders(folder) {
        let name = below.file_name().unwrap_or_default().to_string_lossy();
        let is_other = name.starts_with('.')
            || ["build", "node_modules", "src"].contains(&&*name)
            || PLUGIN_FOLDERS.contains(&&*name);
        // A folder with settings of its own is another build.
        if !is_other && !has_any(&below, &SETTINGS_FILES) {
            add_module_folders(&below, found);
        }
    }
}

/// `files` are those that may configure it.
fn module(folder: &Path, files: &[PathBuf], has_plugins: bool) -> Result<Module> {
    let mut scripts = String::new();
    for file in files.iter().filter(|file| file.is_file()) {
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        scripts += &String::from_utf8_lossy(&bytes);
    }
    let layout = read_if_current(&folder.join(LAYOUT), files);
    let set = |name| {
        let mut set = match &layout {
            Some(layout) => described(layout, name),
            None => conventional(folder, name),
        };
        set.filters_resources = name == "main" && scripts.contains("processResources");
        set
    };
    let mut module = Module {
        main: set("main"),
        test: set("test"),
        classpath: layout.as_ref().map(|layout| listed(layout, "classpath")),
        main_needs_tool: false,
        tests_need_tool: false,
    };
    if module.has_sources() || scripts.contains("sourceSets") {
        module.main_needs_tool = has_plugins || TELLING_WORDS.iter().any(|it| scripts.contains(it));
    }
    Ok(module)
}

fn conventional(folder: &Path, name: &str) -> SourceSet {
    let classes = subfolders(&folder.join("build/classes"));
    SourceSet {
        classes: classes.iter().map(|language| language.join(name)).collect(),
        built_resources: folder.join("build/resources").join(name),
        ..SourceSet::conventional(folder, name)
    }
}

fn described(layout: &str, name: &str) -> SourceSet {
    let folders = |kind| listed(layout, &format!("{name}.{kind}"));
    SourceSet {
        sources: folders("sources"),
        resources: folders("resources"),
        classes: folders("classes"),
        built_resources: folders("built-resources").pop().unwrap_or_default(),
        ..SourceSet::default()
    }
}

/// Each line has a key, a space and an absolute path.
fn listed(layout: &str, key: &str) -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let paths = layout.lines().filter_map(|line| line.strip_prefix(key)?.strip_prefix(' '));
    paths.map(|path| Path::new(path).strip_prefix(&here).unwrap_or(path.as_ref()).into()).collect()
}

fn canonical(folder: PathBuf) -> Option<PathBuf> {
    Path::new(".").join(folder).canonicalize().ok()
}

fn has_any(folder: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| folder.join(name).is_file())
}
