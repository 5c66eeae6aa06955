//! Turns the folder of a Maven or Gradle project into files to verify and a class path.
//!
//! No build tool is ever run, since a build can run any code and use the network. Where only the
//! tool can tell what is needed, the error has the command that makes it write that down.

mod gradle;
mod layout;
mod maven;

pub use gradle::SCRIPT as GRADLE_SCRIPT;

use crate::inputs::Inputs;
use anyhow::{Result, bail};
use layout::{Module, Project, SourceSet};
use std::path::{Path, PathBuf};

/// Leaves any other input as it is.
pub fn expand(inputs: &mut Inputs) -> Result<()> {
    let has_classpath = !inputs.classpath.is_empty();
    for path in std::mem::take(&mut inputs.paths) {
        // Reports then name `src/A.java`, and not `./src/A.java`.
        let folder = path.strip_prefix(".").unwrap_or(&path);
        match read(folder)? {
            Some(project) => add(&project, has_classpath, inputs)?,
            None => inputs.paths.push(path),
        }
    }
    Ok(())
}

/// `None` if it is no project, or none with sources where they are expected.
fn read(folder: &Path) -> Result<Option<Project>> {
    if maven::is_project(folder) {
        let project = maven::read(folder)?;
        Ok(project.modules.iter().any(Module::has_sources).then_some(project))
    } else if gradle::is_project(folder) {
        let project = gradle::read(folder)?;
        let is_open = |module: &Module| module.has_sources() || module.needs_tool(true);
        Ok(project.modules.iter().any(is_open).then_some(project))
    } else {
        Ok(None)
    }
}

fn add(project: &Project, has_classpath: bool, inputs: &mut Inputs) -> Result<()> {
    let modules = &project.modules;
    let with_tests = inputs.tests
        || inputs
            .entry
            .as_ref()
            .is_some_and(|entry| modules.iter().any(|it| it.test.defines(entry)));
    if !has_classpath && modules.iter().any(|module| module.needs_tool(with_tests)) {
        let problem = format!("only {} can tell this project's class path", project.tool);
        bail!("{problem}. Pass --classpath, or run this and try again:\n  {}", project.command);
    }
    let main: Vec<_> = modules.iter().map(|module| &module.main).collect();
    let tests: Vec<_> = modules.iter().map(|module| &module.test).filter(|_| with_tests).collect();
    let is_main_built = main.iter().all(|set| set.is_built(&[]));
    // A compiler copies constants into the classes that use them.
    let are_tests_built = is_main_built && tests.iter().all(|set| set.is_built(&main));
    let known = inputs.paths.len();
    for (sets, is_built) in [(&tests, are_tests_built), (&main, is_main_built)] {
        for set in sets {
            if !is_built && let Some(cause) = set.why_javac_is_not_enough() {
                bail!(
                    "{cause}, so it must be built. Run this and try again:\n  {}",
                    project.command
                );
            }
            add_set(set, is_built, inputs);
        }
    }
    if inputs.paths.len() == known {
        let unless =
            if with_tests { "" } else { " but those of its tests, which --tests verifies" };
        bail!("the {} project has no Java sources{unless}", project.tool);
    }
    inputs.classpath.extend(modules.iter().flat_map(|module| module.classpath.clone()).flatten());
    inputs.javac_option.splice(..0, project.javac_options.iter().cloned());
    Ok(())
}

fn add_set(set: &SourceSet, is_built: bool, inputs: &mut Inputs) {
    let existing =
        |folders: &[PathBuf]| Vec::from_iter(folders.iter().filter(|it| it.is_dir()).cloned());
    if is_built {
        inputs.paths.extend(set.class_files());
        inputs
            .sourcepath
            .extend(existing(&set.sources).into_iter().chain(existing(&set.generated)));
        inputs.classpath.extend(existing(std::slice::from_ref(&set.built_resources)));
    } else {
        inputs.paths.extend(set.java_files());
    }
    inputs.classpath.extend(existing(&set.resources));
}
