//! Reads from `pom.xml` where a project's files are. Its dependencies are left to Maven.

use super::layout::{Module, Project, SourceSet, command_in, read_if_current, subfolders};
use anyhow::{Context, Result};
use roxmltree::{Document, Node, ParsingOptions};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

const POM: &str = "pom.xml";
const CLASSPATH: &str = "target/allpaths.classpath";
/// Every supported JDK compiles the sources of this release, and of those before it.
const OLDEST_JDK: u32 = 17;

/// What one `pom.xml` says, with the settings of the parents that lie beside it.
#[derive(Default)]
struct Pom {
    /// It and those parents, from itself upwards.
    files: Vec<PathBuf>,
    artifact: String,
    modules: Vec<String>,
    /// Each artifact, and whether only tests need it.
    dependencies: Vec<(String, bool)>,
    properties: BTreeMap<String, String>,
    main: Folders,
    test: Folders,
}

/// `None` stands for the default.
#[derive(Default)]
struct Folders {
    sources: Option<String>,
    resources: Option<Vec<String>>,
    filters_resources: bool,
}

pub fn is_project(folder: &Path) -> bool {
    folder.join(POM).is_file()
}

pub fn read(folder: &Path) -> Result<Project> {
    let mut poms = Vec::new();
    add_with_modules(folder, &mut poms)?;
    let artifacts: Vec<_> = poms.iter().map(|(_, pom)| &*pom.artifact).collect();
    let modules = poms.iter().map(|(folder, pom)| pom.module(folder, &artifacts)).collect();
    // A module may need its siblings, which only a build from the top has.
    let top = poms[0].1.files.last().and_then(|file| file.parent()).unwrap_or(folder);
    let maven = if top.join("mvnw").is_file() { "./mvnw" } else { "mvn" };
    let command = format!(
        "{maven} test-compile dependency:build-classpath -Dmdep.outputFile={CLASSPATH} \
         -Dmdep.regenerateFile"
    );
    let javac_options = javac_options(poms.iter().map(|(_, pom)| pom));
    Ok(Project { tool: "Maven", command: command_in(top, &command), modules, javac_options })
}

fn add_with_modules(folder: &Path, poms: &mut Vec<(PathBuf, Pom)>) -> Result<()> {
    let file = folder.join(POM);
    if poms.iter().any(|(_, pom)| is_same_file(&pom.files[0], &file)) {
        return Ok(());
    }
    let mut pom = Pom::default();
    pom.inherit(&file, None)?;
    let modules = pom.modules.clone();
    poms.push((folder.to_owned(), pom));
    let folder_of = |module: &String| folder.join(module.trim_end_matches(POM));
    modules.iter().try_for_each(|module| add_with_modules(&folder_of(module), poms))
}

fn javac_options<'a>(poms: impl Iterator<Item = &'a Pom> + Clone) -> Vec<String> {
    let release = |pom: &Pom| {
        let names = ["maven.compiler.release", "maven.compiler.source", "java.version"];
        names.iter().find_map(|name| pom.property(name)?.parse::<u32>().ok())
    };
    // A JDK that is too old then says so, and does not stumble over the syntax.
    let release = poms.clone().filter_map(release).max().filter(|it| *it > OLDEST_JDK);
    let mut encodings = poms.filter_map(|pom| pom.property("project.build.sourceEncoding"));
    let encoding = encodings.find(|it| !it.eq_ignore_ascii_case("UTF-8") && !it.contains('$'));
    let options = [("--source", release.map(|it| it.to_string())), ("-encoding", encoding)];
    options
        .into_iter()
        .filter_map(|(name, value)| Some([name.to_owned(), value?]))
        .flatten()
        .collect()
}

impl Pom {
    /// Adds what a file says and is not known yet, and then what its parent does. A file that is
    /// not that of the `expected` artifact is passed over.
    fn inherit(&mut self, file: &Path, expected: Option<&str>) -> Result<()> {
        let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
        let text = String::from_utf8_lossy(&bytes);
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(&text, options)
            .with_context(|| format!("{} is not well-formed XML", file.display()))?;
        let root = document.root_element();
        let artifact = text_at(root, "artifactId").unwrap_or_default();
        if expected.is_none() {
            self.artifact = artifact;
            self.modules = nodes_at(root, "modules/module").into_iter().map(text_of).collect();
        } else if expected != Some(&artifact) {
            return Ok(());
        }
        self.files.push(file.to_owned());
        for property in nodes_at(root, "properties/*") {
            let name = property.tag_name().name().to_owned();
            self.properties.entry(name).or_insert_with(|| text_of(property));
        }
        for path in ["dependencies/dependency", "profiles/profile/dependencies/dependency"] {
            self.dependencies.extend(nodes_at(root, path).into_iter().map(|dependency| {
                let is_for_tests = text_at(dependency, "scope").as_deref() == Some("test");
                (text_at(dependency, "artifactId").unwrap_or_default(), is_for_tests)
            }));
        }
        self.main.inherit(root, "build/sourceDirectory", "build/resources/resource");
        self.test.inherit(root, "build/testSourceDirectory", "build/testResources/testResource");
        let Some(parent) = text_at(root, "parent/artifactId") else { return Ok(()) };
        let relative = text_at(root, "parent/relativePath").unwrap_or("..".into());
        let folder = file.with_file_name(relative.trim_end_matches(POM));
        let above = folder.join(POM);
        if above.is_file() && !self.files.iter().any(|known| is_same_file(known, &above)) {
            self.inherit(&above, Some(&parent))?;
        }
        Ok(())
    }

    fn property(&self, name: &str) -> Option<String> {
        self.properties.get(name).map(|value| self.interpolate(value))
    }

    /// A path that starts at the module's folder becomes relative.
    fn interpolate(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (name, value) in &self.properties {
            text = text.replace(&format!("${{{name}}}"), value);
        }
        let text = text.replace("${project.build.directory}", "target");
        text.replace("${project.basedir}", ".")
            .replace("${basedir}", ".")
            .trim_start_matches("./")
            .into()
    }

    /// `artifacts` are those of all the modules that are verified together.
    fn module(&self, folder: &Path, artifacts: &[&str]) -> Module {
        let listed = read_if_current(&folder.join(CLASSPATH), &self.files);
        let entries = |list: String| {
            list.trim().split(':').filter(|it| !it.is_empty()).map(PathBuf::from).collect()
        };
        let mut module = Module {
            main: self.source_set(folder, &self.main, "main", ""),
            test: self.source_set(folder, &self.test, "test", "test-"),
            classpath: listed.map(entries),
            main_needs_tool: false,
            tests_need_tool: false,
        };
        if module.has_sources() {
            let mut others = self.dependencies.iter().filter(|it| !artifacts.contains(&&*it.0));
            module.tests_need_tool = others.clone().next().is_some();
            module.main_needs_tool = others.any(|(_, is_for_tests)| !is_for_tests);
        }
        module
    }

    fn source_set(&self, module: &Path, folders: &Folders, name: &str, prefix: &str) -> SourceSet {
        let path = |text: &String| module.join(self.interpolate(text));
        let classes = module.join(format!("target/{prefix}classes"));
        let mut set = SourceSet {
            generated: subfolders(&module.join(format!("target/generated-{prefix}sources"))),
            classes: vec![classes.clone()],
            built_resources: classes,
            filters_resources: folders.filters_resources,
            ..SourceSet::conventional(module, name)
        };
        if let Some(sources) = &folders.sources {
            set.sources = vec![path(sources)];
        }
        if let Some(resources) = &folders.resources {
            set.resources = resources.iter().map(path).collect();
        }
        set
    }
}

impl Folders {
    fn inherit(&mut self, root: Node, sources: &str, resources: &str) {
        self.sources = self.sources.take().or_else(|| text_at(root, sources));
        let resources = nodes_at(root, resources);
        if self.resources.is_none() && !resources.is_empty() {
            self.filters_resources =
                resources.iter().any(|it| text_at(*it, "filtering").as_deref() == Some("true"));
            // Those that go to another place, as a licence does, are found only in the output.
            let in_place = resources.into_iter().filter(|it| text_at(*it, "targetPath").is_none());
            self.resources = Some(in_place.filter_map(|it| text_at(it, "directory")).collect());
        }
    }
}

/// The elements at a path of names, in which `*` stands for any.
fn nodes_at<'a, 'i>(node: Node<'a, 'i>, path: &str) -> Vec<Node<'a, 'i>> {
    let mut nodes = vec![node];
    for name in path.split('/') {
        let children = nodes.iter().flat_map(Node::children).filter(Node::is_element);
        nodes = children.filter(|child| name == "*" || child.tag_name().name() == name).collect();
    }
    nodes
}

fn text_at(node: Node, path: &str) -> Option<String> {
    nodes_at(node, path).into_iter().next().map(text_of)
}

fn text_of(node: Node) -> String {
    node.text().unwrap_or_default().trim().to_owned()
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
