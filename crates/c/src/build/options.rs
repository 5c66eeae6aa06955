//! The compiler's options for one file, as far as they bear on what it means.

use super::{Architecture, Excess, Floats, Target, macros::Macros, processor::Unsettled};
use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

/// How to settle what a database leaves open.
pub const CHOOSE: &str = "choose among the database's commands with --only-commands TEXT";

/// The default is for the built-in library, whose `char` is signed on every target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub target: Target,
    /// `-iquote`, `-I`, `-isystem` and `-idirafter`, which are searched in that order.
    pub quote_dirs: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    pub system_dirs: Vec<PathBuf>,
    pub after_dirs: Vec<PathBuf>,
    pub sysroot: Option<PathBuf>,
    /// `-nostdinc`
    pub no_standard_dirs: bool,
    /// `-imacros`
    pub macro_files: Vec<PathBuf>,
    /// `-include`
    pub preincludes: Vec<PathBuf>,
    /// What the compiler and its target predefine, beyond what the preprocessor knows of them.
    pub target_macros: Macros,
    /// What options such as `-O2` imply, and then `-D` and `-U`.
    pub macros: Macros,
    pub unsettled: Option<Unsettled>,
    /// Whether `NDEBUG` is undefined again after the `preincludes`.
    pub keeps_assertions: bool,
    pub standard: Option<String>,
    pub has_unsigned_char: bool,
    pub has_short_enums: bool,
    /// `-fwrapv`
    pub wraps: bool,
    /// `-fno-strict-aliasing`
    pub no_strict_aliasing: bool,
    /// Whether functions such as `abs` may really be called.
    pub lacks_builtins: bool,
    pub floats: Floats,
    pub gnu89_inline: bool,
    pub ms_extensions: bool,
    /// Whether annotations are read, and each function is hashed.
    pub is_by_function: bool,
    /// Whether the file is in CBMC's dialect.
    pub is_cbmc: bool,
}

impl Options {
    pub fn for_library(target: Target) -> Options {
        let mut target_macros = Macros::default();
        target_macros.define(target.time_type());
        Options { target, target_macros, ..Options::default() }
    }

    pub fn all_macros(&self) -> Macros {
        self.target_macros.clone().followed_by(&self.macros)
    }

    /// The folders that the options name, in the order of the search.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.quote_dirs, &self.include_dirs, &self.system_dirs, &self.after_dirs]
            .into_iter()
            .flatten()
    }

    /// The option that decides this macro in a way that is not known, if there is one.
    pub fn option_unsettling(&self, name: &str) -> Option<&str> {
        let unsettled = self.unsettled.as_ref()?;
        let is_settled = self.macros.mentions(name) || self.target_macros.defines(name);
        (!is_settled && unsettled.covers(name)).then_some(&unsettled.option)
    }

    /// The words that come closest to these options for this machine's gcc, which has its own
    /// target.
    pub fn gcc_words(&self) -> Vec<OsString> {
        let paths = [
            ("-iquote", &self.quote_dirs),
            ("-I", &self.include_dirs),
            ("-isystem", &self.system_dirs),
            ("-idirafter", &self.after_dirs),
            ("-imacros", &self.macro_files),
            ("-include", &self.preincludes),
        ];
        let mut words: Vec<OsString> = Vec::new();
        for (flag, paths) in paths {
            // gcc takes `-I -` for another option.
            let operand =
                |path: &PathBuf| if path.as_os_str() == "-" { "./-".into() } else { path.into() };
            words.extend(paths.iter().flat_map(|path| [flag.into(), operand(path)]));
        }
        words.extend(self.macros.definitions().map(|definition| format!("-D{definition}").into()));
        words.extend(self.macros.undefined_names().map(|name| format!("-U{name}").into()));
        words.extend(self.semantic_words().into_iter().map(OsString::from));
        words
    }

    /// The options that act after the preprocessor.
    fn semantic_words(&self) -> Vec<String> {
        let has_sse =
            self.target.architecture == Architecture::I686 && self.floats.excess == Excess::Nowhere;
        let switches = [
            (has_sse, "-msse2"),
            (has_sse, "-mfpmath=sse"),
            (self.floats.excess == Excess::Standard, "-fexcess-precision=standard"),
            (self.has_unsigned_char, "-funsigned-char"),
            (self.has_short_enums, "-fshort-enums"),
            (self.wraps, "-fwrapv"),
            (self.lacks_builtins, "-fno-builtin"),
            (self.no_strict_aliasing, "-fno-strict-aliasing"),
            (self.gnu89_inline, "-fgnu89-inline"),
            (self.ms_extensions, "-fms-extensions"),
        ];
        let switches =
            switches.into_iter().filter(|switch| switch.0).map(|switch| switch.1.to_owned());
        self.standard.iter().map(|standard| format!("-std={standard}")).chain(switches).collect()
    }

    pub(crate) fn has_semantics_of(&self, other: &Options) -> bool {
        self.target == other.target
            && self.floats == other.floats
            && self.semantic_words() == other.semantic_words()
    }

    /// The error for a file that a database compiles with both.
    pub(crate) fn compiled_twice(&self, path: &Path, other: &Options) -> String {
        let (path, difference) = (path.display(), self.difference(other));
        format!(
            "{path} is compiled twice, into different code ({difference}): give the option that \
             you mean, or {CHOOSE}"
        )
    }

    /// The words that only one of the two has.
    fn difference(&self, other: &Options) -> String {
        let words = |options: &Options| {
            [options.gcc_words(), vec![format!("--target={}", options.target).into()]].concat()
        };
        let (own, others) = (words(self), words(other));
        let differing =
            own.iter().chain(&others).filter(|word| own.contains(word) != others.contains(word));
        let differing: Vec<_> = differing.map(|word| word.to_string_lossy()).collect();
        if differing.is_empty() {
            "by the order of its options, by -m or by -ffp-contract".into()
        } else {
            differing.join(" ")
        }
    }
}
