//! Reads a `compile_commands.json`, and sorts its entries by language.

use super::{LeftOut, compiler::Compiler};
use serde::Deserialize;
use std::path::{Path, PathBuf};

const DEEPEST_OPTION_FILE: u32 = 4;

#[derive(Deserialize)]
struct Written {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// How one C file is compiled.
pub struct Entry {
    pub directory: PathBuf,
    pub file: PathBuf,
    pub compiler: Compiler,
    /// What follows the compiler's name.
    pub words: Vec<String>,
    /// The database and the file, for a message.
    origin: String,
}

#[derive(Default)]
pub struct Database {
    pub entries: Vec<Entry>,
    /// Those that are precompiled. They make no code of their own.
    pub headers: Vec<PathBuf>,
    pub other_languages: Vec<LeftOut>,
}

enum Language {
    C,
    Header,
    Other,
}

impl Entry {
    /// The library or the program that the file is compiled for. CMake and Meson give each a folder
    /// for its objects, such as `CMakeFiles/zlib.dir` or `libz.so.p`.
    pub fn product(&self) -> Option<PathBuf> {
        let output = Path::new(self.words.iter().skip_while(|word| *word != "-o").nth(1)?);
        let is_own = |folder: &&Path| folder.extension().is_some_and(|it| it == "dir" || it == "p");
        Some(self.directory.join(output.ancestors().find(is_own)?))
    }

    pub fn blame(&self, cause: &str) -> String {
        format!("{}, {cause}", self.origin)
    }
}

impl Database {
    /// If there are `wanted` texts, takes only the commands that contain one of them.
    pub fn add(&mut self, path: &Path, wanted: &[String]) -> Result<(), String> {
        let text = std::fs::read_to_string(path).map_err(|error| error.to_string())?;
        let all: Vec<Written> = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("not a compilation database: {error}"))?;
        let entries_before = self.entries.len();
        for written in all {
            let name = written.file.display();
            let words = written.arguments.or_else(|| shlex::split(written.command.as_deref()?));
            let words = words.ok_or_else(|| format!("the command for {name} cannot be read"))?;
            let line = words.join(" ");
            if !wanted.is_empty() && !wanted.iter().any(|text| line.contains(text)) {
                continue;
            }
            let directory = path.parent().unwrap_or(Path::new("")).join(written.directory);
            let (file, (compiler, words)) = (directory.join(&written.file), Compiler::of(&words));
            match language(&file, &compiler, words) {
                Language::C => {
                    let origin = format!("in the command for {name}");
                    let words = expand(&directory, words, 0)
                        .map_err(|cause| format!("{origin}, {cause}"))?;
                    let origin = format!("{}: {origin}", path.display());
                    self.entries.push(Entry { directory, file, compiler, words, origin });
                }
                Language::Header => self.headers.push(file),
                Language::Other if self.other_languages.iter().any(|known| known.path == file) => {}
                Language::Other => self.other_languages.push(LeftOut::new(written.file, file)),
            }
        }
        match wanted {
            _ if self.entries.len() > entries_before => Ok(()),
            [] => Err("it lists no C file".into()),
            _ => Err(format!("no command for a C file contains `{}`", wanted.join("` or `"))),
        }
    }
}

/// The last `-x` before the file decides, and else the file's extension.
fn language(file: &Path, compiler: &Compiler, words: &[String]) -> Language {
    let mut named = "none";
    let mut words = words.iter().take_while(|word| Path::new(word).file_name() != file.file_name());
    while let Some(word) = words.next() {
        if word == "-x" || word == "--language" {
            named = words.next().map_or(named, String::as_str);
        } else if let Some(joined) = word.strip_prefix("-x").or(word.strip_prefix("--language=")) {
            named = joined;
        }
    }
    match (named, file.extension().and_then(|extension| extension.to_str())) {
        ("c" | "cpp-output", _) => Language::C,
        ("none", Some("c" | "i")) if !compiler.is_for_cpp() => Language::C,
        ("c-header", _) | ("none", Some("h")) => Language::Header,
        _ => Language::Other,
    }
}

/// Replaces each `@FILE` by the words in it.
fn expand(directory: &Path, words: &[String], depth: u32) -> Result<Vec<String>, String> {
    let expand_word = |word: &String| {
        let Some(name) = word.strip_prefix('@') else { return Ok(vec![word.clone()]) };
        if depth == DEEPEST_OPTION_FILE {
            return Err(format!("{word} includes files of options without end"));
        }
        let text = std::fs::read_to_string(directory.join(name))
            .map_err(|error| format!("{word}: {error}"))?;
        let words = shlex::split(&text.trim_start_matches('\u{feff}').replace('\r', ""));
        expand(
            directory,
            &words.ok_or_else(|| format!("{word} has a quote that does not end"))?,
            depth + 1,
        )
    };
    Ok(words.iter().map(expand_word).collect::<Result<Vec<_>, _>>()?.concat())
}
