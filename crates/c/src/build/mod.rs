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
pub use options::Options;
pub use target::{Architecture, Target};

use crate::{config::Config, reading};
use allpaths_frontend::{InputError, Property};
use command::Command;
use compiler::Compiler;
use database::{Database, Entry};
use indexmap::IndexMap;
use std::path::{Path, PathBuf};

/// A report names this many of the files that were left out.
const MOST_NAMED: usize = 5;

pub struct Build {
    pub target: Target,
    pub sources: Vec<(PathBuf, Options)>,
    /// Sentences for the report.
    pub assumptions: Vec<String>,
    pub left_out: Vec<LeftOut>,
    /// Further options that a database has for a source, which is given by its index.
    second_configurations: Vec<(usize, Options)>,
}

impl Build {
    /// A file that is named beside a database is a harness. It gets the options of its own entry,
    /// or else of the first.
    pub fn new(config: &Config) -> Result<Build, InputError> {
        Build::read(config).map_err(InputError::Invalid)
    }

    fn read(config: &Config) -> Result<Build, String> {
        let (databases, named): (Vec<_>, Vec<_>) = config
            .inputs
            .iter()
            .partition(|path| path.extension().is_some_and(|extension| extension == "json"));
        let mut database = Database::default();
        for path in databases {
            database
                .add(path, &config.only_commands)
                .map_err(|cause| format!("{}: {cause}", path.display()))?;
        }
        let named: IndexMap<_, _> = named.into_iter().map(|path| (identity(path), path)).collect();
        let (mut sources, mut second_configurations) =
            (IndexMap::<PathBuf, (PathBuf, Options)>::new(), Vec::new());
        for entry in &database.entries {
            let file = identity(&entry.file);
            let options = options_of(config, Some(entry), &database, named.contains_key(&file))?;
            match sources.get_index_of(&file) {
                Some(index) => second_configurations.push((index, options)),
                None => _ = sources.insert(file, (entry.file.clone(), options)),
            }
        }
        let of_harness = options_of(config, database.entries.first(), &database, true)?;
        for (file, path) in named {
            sources.entry(file).or_insert_with(|| (path.clone(), of_harness.clone()));
        }
        let (sources, target): (Vec<_>, _) = (sources.into_values().collect(), of_harness.target);
        if let Some((path, other)) = sources.iter().find(|(_, options)| options.target != target) {
            let (first, path, other) = (sources[0].0.display(), path.display(), other.target);
            return Err(format!(
                "{first} is compiled for {target}, and {path} for {other}: {CHOOSE}"
            ));
        }
        let assumptions = assumptions(config, &of_harness, &database.other_languages);
        Ok(Build {
            target,
            sources,
            assumptions,
            left_out: database.other_languages,
            second_configurations,
        })
    }

    /// A library is often compiled twice, with options that make no difference to it. Needs a large
    /// stack.
    pub(crate) fn check_configurations(
        &self,
        reads_alike: impl Fn(&Path, &Options, &Options) -> Result<bool, String>,
    ) -> Result<(), InputError> {
        for (index, second) in &self.second_configurations {
            let (path, first) = &self.sources[*index];
            let compare = || reads_alike(path, first, second).map_err(InputError::Invalid);
            if first != second
                && !(first.has_semantics_of(second) && reading::during(path, compare)?)
            {
                let (path, difference) = (path.display(), first.difference(second));
                let cause = format!(
                    "{path} is compiled twice, into different code ({difference}): {CHOOSE}"
                );
                return Err(InputError::Invalid(cause));
            }
        }
        Ok(())
    }
}

const CHOOSE: &str = "choose among the database's commands with --only-commands TEXT";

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
    let mut options = command
        .finish(&compiler)
        .map_err(|cause| entry.map_or(cause.clone(), |entry| entry.blame(&cause)))?;
    // SV-COMP's floats have no excess precision.
    if options.floats.excess != Excess::Nowhere && config.property == Property::Default {
        options.target_macros.apply("__FLT_EVAL_METHOD__=2 __FLT_EVAL_METHOD_TS_18661_3__=2");
    }
    Ok(options)
}

fn assumptions(config: &Config, options: &Options, other_languages: &[LeftOut]) -> Vec<String> {
    let mut sentences = Vec::new();
    if options.target != Target::default() {
        let library = if headers::are_borrowed(options) {
            ", with the headers of this machine's C library"
        } else {
            ""
        };
        sentences.push(format!("The target is {}{library}.", options.target));
    }
    if !other_languages.is_empty() {
        let mut names: Vec<_> = other_languages
            .iter()
            .take(MOST_NAMED)
            .map(|file| file.name.display().to_string())
            .collect();
        if other_languages.len() > MOST_NAMED {
            names.push(format!("and {} more", other_languages.len() - MOST_NAMED));
        }
        sentences.push(format!(
            "The program is the database's C files. These were left out: {}.",
            names.join(", ")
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
