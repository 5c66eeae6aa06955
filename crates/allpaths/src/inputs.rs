//! The options that say which program to read and what to check, shared by the commands that run
//! one.

use crate::{
    cbmc::CbmcOptions,
    checks::CheckOptions,
    compiler::{self, CompilerOptions},
    property,
};
use allpaths_frontend::Property;
use allpaths_frontend::Stub;
use std::{ffi::OsString, path::PathBuf};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Inputs {
    /// C files (.c, .i, .x, compile_commands.json), Java files (.java, .class, .jar), folders of
    /// either, a Maven or Gradle project, or a task (.yml)
    #[arg(required = true, value_name = "INPUT")]
    pub paths: Vec<PathBuf>,

    /// Start at this function or Class.method; its parameters become inputs [default: main]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,

    /// Take each public function or method as an entry in turn
    #[arg(long, conflicts_with_all = ["entry", "ignore_contracts"], group = "each")]
    pub all_functions: bool,

    /// Verify each test of JUnit, jqwik or Jazzer
    #[arg(long, conflicts_with_all = ["entry", "property"], group = "each", help_heading = "Java")]
    pub tests: bool,

    /// Keep only the functions, tests, classes or packages of these names. `*` stands for any text
    #[arg(long, value_name = "PATTERN", value_delimiter = ',', requires = "each")]
    pub only: Vec<String>,

    /// Check only this SV-COMP property, given by name or as a .prp file
    #[arg(long, value_name = "P", value_parser = property::parse_property)]
    pub property: Option<Property>,

    #[command(flatten)]
    pub checks: CheckOptions,

    /// Search this folder for headers
    #[arg(short = 'I', value_name = "DIR", help_heading = "C")]
    pub include_dirs: Vec<PathBuf>,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = "C")]
    pub defines: Vec<String>,

    /// Undefine a macro
    #[arg(short = 'U', value_name = "NAME", help_heading = "C")]
    pub undefines: Vec<String>,

    #[command(flatten)]
    pub compiler: CompilerOptions,

    /// Take the annotations in comments for comments, and verify the whole program
    #[arg(long, help_heading = "C")]
    pub ignore_contracts: bool,

    /// Assume that allocation always succeeds
    #[arg(long, help_heading = "C")]
    pub malloc_never_fails: bool,

    /// Call OTHER in place of this function or method. Without OTHER, it returns any value and may
    /// write through its pointers
    #[arg(long, value_name = "NAME[=OTHER]", value_delimiter = ',')]
    pub stub: Vec<Stub>,

    /// Like --stub for a function with no body, but assume that it writes nothing
    #[arg(long, value_name = "FUNCTION", value_delimiter = ',', help_heading = "C")]
    #[arg(hide_short_help = true)]
    pub harmless: Vec<String>,

    #[command(flatten)]
    pub cbmc: CbmcOptions,

    /// Jars and folders of classes to load on demand, separated by colons (also -cp)
    #[arg(long, value_name = "PATHS", value_delimiter = ':')]
    #[arg(value_parser = class_path_entry, help_heading = "Java")]
    pub classpath: Vec<PathBuf>,

    /// Folders with the sources of compiled classes, to show their lines, separated by colons
    #[arg(long, value_name = "PATHS", value_delimiter = ':', help_heading = "Java")]
    pub sourcepath: Vec<PathBuf>,

    /// Pass this word to javac, such as -parameters or --release=17
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, help_heading = "Java")]
    pub javac_option: Vec<String>,

    /// The JDK whose compiler and classes to use [default: JAVA_HOME, else the java on PATH]
    #[arg(long, value_name = "DIR", help_heading = "Java")]
    pub java_home: Option<PathBuf>,
}

/// As for `java`, an empty entry is the current folder.
fn class_path_entry(text: &str) -> Result<PathBuf, std::convert::Infallible> {
    Ok(if text.is_empty() { "." } else { text }.into())
}

/// Spells the options that `java` and `gcc` write with one dash as clap expects them.
pub fn respell(words: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut spelled = Vec::<OsString>::new();
    for word in words {
        let is_value = spelled.last().is_some_and(|last| {
            last == "--javac-option" || compiler::TAKE_AN_OPTION.iter().any(|it| last == it)
        });
        spelled.push(match word.to_str() {
            _ if is_value || spelled.iter().any(|earlier| earlier == "--") => word,
            Some("-cp" | "-classpath") => "--classpath".into(),
            Some(text) if let Some(long) = compiler::long_spelling(text) => long.into(),
            _ => word,
        });
    }
    spelled
}
