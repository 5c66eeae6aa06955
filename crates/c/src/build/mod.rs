//! What a compiler would be told: the files to read, the options of each, and the target.
//!
//! The command line and a `compile_commands.json` both come down to gcc's words, which [`command`]
//! reads.

mod command;
mod compiler;
mod database;
mod float_choices;
mod floats;
pub mod headers;
mod known;
mod left_out;
mod macros;
mod options;
mod processor;
mod target;

pub use command::is_compiler_option;
pub use floats::{Arithmetic, Excess, Floats, Nans};
pub use left_out::LeftOut;
pub use options::{CHOOSE, Options};
pub use target::{Architecture, Target};

use crate::config::{Config, is_database};
use allpaths_frontend::{InputError, Property};
use command::Command;
use compiler::Compiler;
use database::{Database, Entry};
use indexmap::{IndexMap, IndexSet};
use std::path::{Path, PathBuf};

/// A report names this many of the files that were left out.
const MOST_NAMED: usize = 5;

pub struct Build {
    /// One for each of the databases' commands that compiles C.
    pub listed: Vec<Listed>,
    /// The files that only the user names.
    pub harnesses: Vec<PathBuf>,
    database: Database,
    is_by_function: bool,
}

pub struct Listed {
    /// It is spelled alike in all the commands for one file.
    pub path: PathBuf,
    /// An error matters only if the program needs the file.
    pub options: Result<Options, String>,
    pub product: Option<PathBuf>,
    /// Whether the user names it too.
    pub is_named: bool,
}

impl Build {
    pub fn new(config: &Config, is_by_function: bool) -> Result<Build, InputError> {
        let (databases, named): (Vec<_>, Vec<_>) =
            config.inputs.iter().partition(|path| is_database(path));
        let mut database = Database::default();
        for path in databases {
            database
                .add(path, &config.only_commands)
                .map_err(|cause| InputError::Invalid(format!("{}: {cause}", path.display())))?;
        }
        let named: IndexMap<_, _> = named.into_iter().map(|path| (identity(path), path)).collect();
        let (mut spellings, mut listed) = (IndexMap::new(), Vec::new());
        for entry in &database.entries {
            let file = identity(&entry.file);
            let is_named = named.contains_key(&file);
            let options = options_of(config, Some(entry), &database, is_named);
            listed.push(Listed {
                path: spellings.entry(file).or_insert(&entry.file).to_path_buf(),
                options: options.map(|options| Options { is_by_function, ..options }),
                product: entry.product(),
                is_named,
            });
        }
        let unlisted = named.into_iter().filter(|(file, _)| !spellings.contains_key(file));
        let harnesses = unlisted.map(|(_, path)| path.clone()).collect();
        Ok(Build { listed, harnesses, database, is_by_function })
    }

    /// Those of a listed file's command, or else only those of the command line. A header that they
    /// do not lead to is looked for where the project's files find theirs.
    pub fn options_of_harness(
        &self,
        config: &Config,
        like: Option<(&Path, &Options)>,
    ) -> Result<Options, String> {
        let is_like = |listed: &Listed| {
            like.is_some_and(|(path, options)| {
                listed.path == path && listed.options.as_ref() == Ok(options)
            })
        };
        let entry = self.listed.iter().position(is_like).map(|index| &self.database.entries[index]);
        let mut options = options_of(config, entry, &self.database, true)?;
        let mut folders = IndexSet::new();
        for Listed { path, options: own, .. } in &self.listed {
            folders.extend(
                own.iter().flat_map(|own| own.quote_dirs.iter().chain(&own.include_dirs)).cloned(),
            );
            folders.extend(path.parent().map(Path::to_owned));
        }
        folders.retain(|folder| options.folders().all(|known| known != folder));
        options.after_dirs.extend(folders);
        Ok(Options { is_by_function: self.is_by_function, ..options })
    }

    /// Every file whose options can be read, whether or not the program needs it.
    pub fn all_sources(&self, config: &Config) -> Result<Vec<(PathBuf, Options)>, InputError> {
        let readable = |listed: &Listed| Some((listed.path.clone(), listed.options.clone().ok()?));
        let mut sources: Vec<_> = self.listed.iter().filter_map(readable).collect();
        let first = sources.first().map(|(path, options)| (&**path, options));
        let options = self.options_of_harness(config, first).map_err(InputError::Invalid)?;
        sources.extend(self.harnesses.iter().map(|path| (path.clone(), options.clone())));
        Ok(sources)
    }

    /// Sentences for the report, about a program that is compiled with these options.
    pub fn assumptions(&self, config: &Config, options: &Options) -> Vec<String> {
        let mut sentences = Vec::new();
        if options.target != Target::default() {
            let library = if headers::are_borrowed(options) {
                ", with the headers of this machine's C library"
            } else {
                ""
            };
            sentences.push(format!("The target is {}{library}.", options.target));
        }
        let other_languages = &self.database.other_languages;
        if !other_languages.is_empty() {
            let names = other_languages.iter().map(|file| file.name.display().to_string());
            sentences.push(format!(
                "The program has only C files. These were left out: {}.",
                listed(names.collect(), MOST_NAMED)
            ));
        }
        sentences.extend(
            config
                .harmless_options
                .iter()
                .map(|option| format!("{option} does not change what the code means.")),
        );
        sentences
    }

    /// The files that are not C.
    pub fn into_left_out(self) -> Vec<LeftOut> {
        self.database.other_languages
    }
}

/// Such as `a.c, b.c, and 3 more`.
pub fn listed(mut names: Vec<String>, most: usize) -> String {
    if names.len() > most {
        let more = format!("and {} more", names.len() - most);
        names.splice(most.., [more]);
    }
    names.join(", ")
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The options of an entry, if there is one, and then those of the command line.
fn options_of(
    config: &Config,
    entry: Option<&Entry>,
    database: &Database,
    is_harness: bool,
) -> Result<Options, String> {
    let mut command = Command::new(&config.harmless_options, &database.headers);
    let compiler = entry.map_or_else(Compiler::default, |entry| entry.compiler.clone());
    if let Some(entry) = entry {
        command.read(&entry.directory, &entry.words).map_err(|cause| entry.blame(&cause))?;
        if is_harness {
            command.adapt_to_harness();
        }
    }
    command.options.include_dirs.extend_from_slice(&config.include_dirs);
    let mut words = config.compiler_options.clone();
    words.extend(config.defines.iter().flat_map(|definition| ["-D".into(), definition.clone()]));
    words.extend(config.undefines.iter().flat_map(|name| ["-U".into(), name.clone()]));
    command.read(Path::new(""), &words)?;
    command.options.is_cbmc = config.cbmc.is_some();
    let mut options = command
        .finish(&compiler)
        .map_err(|cause| entry.map_or(cause.clone(), |entry| entry.blame(&cause)))?;
    // SV-COMP's floats have no excess precision.
    if options.floats.excess != Excess::Nowhere && config.property == Property::Default {
        options.target_macros.apply("__FLT_EVAL_METHOD__=2 __FLT_EVAL_METHOD_TS_18661_3__=2");
    }
    Ok(options)
}
