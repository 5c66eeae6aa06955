//! The options that gcc has too. They become the words that a compile database would have.

use clap::ValueEnum;
use std::path::PathBuf;

/// The value of these may look like an option.
pub const TAKE_AN_OPTION: [&str; 3] = ["--gcc-option", "--harmless-option", "--only-commands"];

#[derive(Clone, Debug, Default, clap::Args)]
pub struct CompilerOptions {
    /// The language standard, such as c11 or gnu17
    #[arg(long = "std", value_name = "STANDARD", help_heading = "C")]
    standard: Option<String>,

    /// The machine that the program runs on, such as arm-none-eabi [default: x86_64-linux-gnu]
    #[arg(long, value_name = "TRIPLE", help_heading = "C")]
    target: Option<String>,

    /// The sizes of long and of pointers, as -m64 and -m32 choose them [default: the target's]
    #[arg(long, value_name = "MODEL", ignore_case = true, help_heading = "C")]
    pub data_model: Option<DataModel>,

    /// Search this folder for headers in quotes, before those of -I (also -iquote)
    #[arg(long, value_name = "DIR", help_heading = "C", hide_short_help = true)]
    iquote: Vec<PathBuf>,

    /// Search this folder for headers, after those of -I (also -isystem)
    #[arg(long, value_name = "DIR", help_heading = "C")]
    isystem: Vec<PathBuf>,

    /// Search this folder for headers, after the system's (also -idirafter)
    #[arg(long, value_name = "DIR", help_heading = "C", hide_short_help = true)]
    idirafter: Vec<PathBuf>,

    /// Take the system's headers from under this folder
    #[arg(long, value_name = "DIR", help_heading = "C", hide_short_help = true)]
    sysroot: Option<PathBuf>,

    /// Read this file before each source (also -include)
    #[arg(long, value_name = "FILE", help_heading = "C")]
    include_file: Vec<PathBuf>,

    /// Read the macros of this file before each source (also -imacros)
    #[arg(long, value_name = "FILE", help_heading = "C", hide_short_help = true)]
    imacros: Vec<PathBuf>,

    /// An option of gcc. Those like -fwrapv, -m32, -O2 and -pthread can also be given as they are
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, help_heading = "C")]
    gcc_option: Vec<String>,

    /// Assume that this option of the compiler, which is not known, changes nothing
    #[arg(
        long,
        value_name = "OPTION",
        allow_hyphen_values = true,
        help_heading = "C",
        hide_short_help = true
    )]
    pub harmless_option: Vec<String>,

    /// Read only those commands of compile_commands.json that contain this text
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        help_heading = "C",
        hide_short_help = true
    )]
    pub only_commands: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, serde::Deserialize)]
#[value(rename_all = "UPPER")]
#[serde(rename_all = "UPPERCASE")]
pub enum DataModel {
    Lp64,
    Ilp32,
}

impl CompilerOptions {
    pub fn words(&self) -> Vec<String> {
        let paths = [
            ("-iquote", &self.iquote[..]),
            ("-isystem", &self.isystem),
            ("-idirafter", &self.idirafter),
            ("--sysroot", self.sysroot.as_slice()),
            ("-include", &self.include_file),
            ("-imacros", &self.imacros),
        ];
        let mut words = Vec::new();
        for (flag, paths) in paths {
            words.extend(
                paths.iter().flat_map(|path| [flag.to_owned(), path.display().to_string()]),
            );
        }
        words.extend(self.standard.iter().map(|standard| format!("-std={standard}")));
        words.extend(self.target.iter().map(|triple| format!("--target={triple}")));
        words.extend(
            self.data_model
                .map(|model| if model == DataModel::Ilp32 { "-m32" } else { "-m64" }.to_owned()),
        );
        words.extend_from_slice(&self.gcc_option);
        words
    }

    /// What is the same wherever the sources lie.
    pub fn without_paths(self) -> CompilerOptions {
        let (iquote, isystem, idirafter, sysroot, include_file, imacros) = Default::default();
        CompilerOptions { iquote, isystem, idirafter, sysroot, include_file, imacros, ..self }
    }
}

/// Whether it is an option of gcc that can be given as it is, and has no value in another word.
pub fn is_switch(word: &str) -> bool {
    ["-f", "-m", "-O", "-W"].iter().any(|start| word.starts_with(start))
        || ["-pthread", "-ansi", "-nostdinc"].contains(&word)
}

/// Whether it is one of those that change nothing, and come along with a project's `CFLAGS`.
fn is_idle(word: &str) -> bool {
    let names_a_library = word.len() > 2 && (word.starts_with("-l") || word.starts_with("-L"));
    names_a_library
        || ["-g", "-pedantic", "-static"].iter().any(|start| word.starts_with(start))
        || ["-w", "-pipe", "-MD", "-MMD", "-MP", "-pie", "-no-pie"].contains(&word)
}

/// How clap must be given an option that gcc spells with one dash.
pub fn long_spelling(word: &str) -> Option<String> {
    if is_switch(word) || is_idle(word) {
        return Some(format!("--gcc-option={word}"));
    }
    ["-std=", "-iquote", "-isystem", "-idirafter", "-imacros", "-include", "-target"]
        .iter()
        .find_map(|flag| {
            let value = word.strip_prefix(flag)?;
            let long =
                if *flag == "-include" { "-include-file" } else { flag.trim_end_matches('=') };
            Some(if value.is_empty() { format!("-{long}") } else { format!("-{long}={value}") })
        })
}
