//! Finds the files that the inputs name, and the language that they are in.

use crate::inputs::Inputs;
use allpaths_frontend::InputError;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceLanguage {
    C,
    Java,
}

/// The one language of the inputs, and its files, with folders expanded.
pub type Sources = (SourceLanguage, Vec<PathBuf>);

pub fn identify(inputs: &Inputs) -> Result<Sources, InputError> {
    let mut files = Vec::new();
    for path in &inputs.paths {
        let metadata = path.metadata().map_err(|error| {
            InputError::Invalid(format!("cannot read {}: {error}", path.display()))
        })?;
        if metadata.is_dir() {
            files.extend(files_in(path)?);
        } else {
            let kinds = ".c, .i, .x, compile_commands.json, .java, .class, .jar, .yml or a folder";
            let language = language_of(path).ok_or_else(|| {
                InputError::Invalid(format!("{}: expected {kinds}", path.display()))
            })?;
            files.push((language, path.clone()));
        }
    }
    let (language, first) = files
        .first()
        .cloned()
        .ok_or_else(|| InputError::Invalid("the task names no input files".into()))?;
    if let Some((_, other)) = files.iter().find(|file| file.0 != language) {
        return Err(InputError::Invalid(format!(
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
        let entry = entry.map_err(|error| InputError::Invalid(error.to_string()))?;
        let is_source = entry.file_type().is_file()
            && entry.path().extension().is_none_or(|extension| extension != "json");
        files.extend(
            language_of(entry.path())
                .filter(|_| is_source)
                .map(|language| (language, entry.into_path())),
        );
    }
    if files.is_empty() {
        Err(InputError::Invalid(format!("{} holds no C or Java files", folder.display())))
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
