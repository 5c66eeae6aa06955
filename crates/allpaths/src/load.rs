//! Finds out which language the inputs are in, and has its front end read them.

use crate::{functions::Source, inputs::Inputs};
use allpaths_ir::Optimise;
use allpaths_machine::{Control, InputError, Language, Property};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLanguage {
    C,
    Java,
}

/// The one language of the inputs, and its files, with folders expanded.
pub type Sources = (SourceLanguage, Vec<PathBuf>);

/// Reads the program. Task files must have been expanded. Needs a large stack.
pub fn load(
    inputs: &Inputs,
    optimise: Optimise,
    control: Option<Arc<Control>>,
) -> Result<Box<dyn Language>, InputError> {
    let (control, sources) = (control.unwrap_or_default(), identify(inputs)?);
    if is_by_function(inputs, &sources)? {
        let source = Source::load(inputs, optimise, control)?;
        let choice = source.default_choice();
        return source.into_language(choice);
    }
    whole_program(inputs, sources, optimise, control)
}

/// Like [`load`], for inputs that are not verified by function.
pub fn whole_program(
    inputs: &Inputs,
    sources: Sources,
    optimise: Optimise,
    control: Arc<Control>,
) -> Result<Box<dyn Language>, InputError> {
    match sources {
        (SourceLanguage::C, files) => Ok(Box::new(allpaths_c::load(&allpaths_c::Config {
            control,
            ..c_config(inputs, files, optimise)
        })?)),
        (SourceLanguage::Java, files) => {
            Ok(Box::new(allpaths_jvm::load(&java_config(inputs, files, optimise, control))?))
        }
    }
}

/// Whether the functions are verified one at a time. Fails if the options do not fit the inputs.
pub fn is_by_function(inputs: &Inputs, sources: &Sources) -> Result<bool, InputError> {
    let (language, files) = (sources.0, &sources.1);
    let property = inputs.property.unwrap_or_default();
    let is_for_java = matches!(property, Property::ValidAssert | Property::NoRuntimeException);
    if property != Property::Default && is_for_java != (language == SourceLanguage::Java) {
        return Err(invalid(format!(
            "{} is not a property of {language:?} programs",
            crate::task::property_name(property)
        )));
    }
    let is_whole = inputs.ignore_contracts || property != Property::Default;
    match files.iter().find(|file| file.extension().is_some_and(|extension| extension == "x")) {
        Some(file) if is_whole => {
            let file = file.display();
            Err(invalid(format!(
                "{file} is verified by its contracts, with every check: `allpaths strip` gives \
                 plain C"
            )))
        }
        _ if language == SourceLanguage::Java => Ok(inputs.all_functions),
        _ if inputs.all_functions && is_whole => {
            Err(invalid("--all-functions takes no --property for C".into()))
        }
        _ => Ok(inputs.all_functions
            || (!is_whole
                && allpaths_c::has_annotations(&c_config(inputs, files.clone(), Optimise::Yes))?)),
    }
}

pub fn c_config(inputs: &Inputs, files: Vec<PathBuf>, optimise: Optimise) -> allpaths_c::Config {
    allpaths_c::Config {
        inputs: files,
        entry: inputs.entry.clone(),
        property: inputs.property.unwrap_or_default(),
        checks: inputs.checks.0.clone(),
        include_dirs: inputs.include_dirs.clone(),
        defines: inputs.defines.clone(),
        undefines: inputs.undefines.clone(),
        compiler_options: inputs.compiler.words(),
        harmless_options: inputs.compiler.harmless_option.clone(),
        only_commands: inputs.compiler.only_commands.clone(),
        malloc_never_fails: inputs.malloc_never_fails,
        harmless: inputs.harmless.clone(),
        optimise,
        control: Arc::default(),
        all_functions: inputs.all_functions,
    }
}

/// The C files of the inputs, with their options and their target.
pub fn c_build(inputs: &Inputs) -> Result<allpaths_c::Build, InputError> {
    allpaths_c::Build::new(&c_config(inputs, identify(inputs)?.1, Optimise::No))
}

pub fn java_config(
    inputs: &Inputs,
    files: Vec<PathBuf>,
    optimise: Optimise,
    control: Arc<Control>,
) -> allpaths_jvm::Config {
    let Inputs { classpath, java_home, entry, .. } = inputs.clone();
    let property = inputs.property.unwrap_or_default();
    allpaths_jvm::Config { inputs: files, classpath, java_home, entry, property, optimise, control }
}

pub fn identify(inputs: &Inputs) -> Result<Sources, InputError> {
    let mut files = Vec::new();
    for path in &inputs.paths {
        let metadata = path
            .metadata()
            .map_err(|error| invalid(format!("cannot read {}: {error}", path.display())))?;
        if metadata.is_dir() {
            files.extend(files_in(path)?);
        } else {
            let kinds = ".c, .i, .x, compile_commands.json, .java, .class, .jar, .yml or a folder";
            let language = language_of(path)
                .ok_or_else(|| invalid(format!("{}: expected {kinds}", path.display())))?;
            files.push((language, path.clone()));
        }
    }
    let (language, first) =
        files.first().cloned().ok_or_else(|| invalid("the task names no input files".into()))?;
    if let Some((_, other)) = files.iter().find(|file| file.0 != language) {
        return Err(invalid(format!(
            "{} and {} are in different languages",
            first.display(),
            other.display()
        )));
    }
    Ok((language, files.into_iter().map(|file| file.1).collect()))
}

fn files_in(folder: &Path) -> Result<Vec<(SourceLanguage, PathBuf)>, InputError> {
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry.map_err(|error| invalid(error.to_string()))?;
        let is_source = entry.file_type().is_file()
            && entry.path().extension().is_none_or(|extension| extension != "json");
        files.extend(
            language_of(entry.path())
                .filter(|_| is_source)
                .map(|language| (language, entry.into_path())),
        );
    }
    if files.is_empty() {
        Err(invalid(format!("{} holds no C or Java files", folder.display())))
    } else {
        Ok(files)
    }
}

pub fn is_source(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    extension == "h" || (extension != "json" && language_of(file).is_some())
}

fn language_of(file: &Path) -> Option<SourceLanguage> {
    match file.extension()?.to_str()? {
        "c" | "i" | "x" | "json" => Some(SourceLanguage::C),
        "java" | "class" | "jar" | "JAR" => Some(SourceLanguage::Java),
        _ => None,
    }
}

fn invalid(message: String) -> InputError {
    InputError::Invalid(message)
}

/// Runs `work` on a thread whose stack is large enough for the parsers. The stack is only reserved,
/// not used.
pub fn spawn_with_large_stack<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<std::thread::JoinHandle<T>> {
    std::thread::Builder::new().stack_size(allpaths_c::stack_size()).spawn(work)
}
