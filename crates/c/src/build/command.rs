//! Reads gcc's options. One that is neither modelled here nor [known](super::known) to change
//! nothing is refused.

use super::{
    Architecture, Floats, Options, Target,
    compiler::Compiler,
    float_choices::Choices,
    known::{self, refusal},
    macros::Macros,
    processor::{self, Processor, SSE_MATH},
};
use std::path::{Path, PathBuf};

/// The options whose value is joined to them or is the next word. One that starts with another
/// comes before it.
const WITH_VALUE: &str = "-include-pch -include -imacros -iquote -isystem -idirafter -isysroot -I \
                          -D -U -target -x -o -MF -MT -MQ -MJ -L -l -T -B -Xlinker -Xassembler \
                          -dumpbase-ext -dumpbase -dumpdir -aux-info";
/// The long spellings that have a value, which follows `=` or is the next word.
const LONG: [(&str, &str); 13] = [
    ("--include", "-include"),
    ("--imacros", "-imacros"),
    ("--include-directory", "-I"),
    ("--include-directory-after", "-idirafter"),
    ("--define-macro", "-D"),
    ("--undefine-macro", "-U"),
    ("--sysroot", "-isysroot"),
    ("--target", "-target"),
    ("--language", "-x"),
    ("--output", "-o"),
    ("--std", "-std="),
    ("--machine", "-m"),
    ("--specs", "-specs="),
];

/// The options so far.
#[derive(Default)]
pub struct Command<'a> {
    pub options: Options,
    /// What the user declares to change nothing.
    harmless: &'a [String],
    precompiled_headers: &'a [PathBuf],
    implied: Macros,
    triple: Option<String>,
    /// The `-m` options, which cannot be read until the target is known.
    machine: Vec<String>,
    has_unsigned_char: Option<bool>,
    has_short_enums: Option<bool>,
    floats: Choices,
    /// Each `-include`, `-imacros` and `-include-pch`, with the folder that the compiler runs in
    /// and the file's name.
    forced: Vec<(&'static str, PathBuf, String)>,
}

/// Whether this word is an option that is taken for some target.
pub fn is_compiler_option(word: &str) -> bool {
    let is_taken_for = |triple: &str| {
        let mut command = Command { triple: Some(triple.into()), ..Command::default() };
        command
            .read(Path::new(""), &[word.into()])
            .and_then(|()| command.finish(&Compiler::default()))
            .is_ok()
    };
    ["x86_64-linux-gnu", "aarch64-linux-gnu", "arm-none-eabi", "riscv32-unknown-elf"]
        .into_iter()
        .any(is_taken_for)
}

impl<'a> Command<'a> {
    pub fn new(harmless: &'a [String], precompiled_headers: &'a [PathBuf]) -> Self {
        Command { harmless, precompiled_headers, ..Command::default() }
    }

    /// Paths are relative to `directory`.
    pub fn read(&mut self, directory: &Path, words: &[String]) -> Result<(), String> {
        let mut words = unwrapped(words).into_iter();
        while let Some(word) = words.next() {
            let mut next = || words.next().ok_or_else(|| format!("{word} needs a value"));
            let word = match LONG.iter().find(|long| word.split('=').next() == Some(long.0)) {
                Some((_, short)) => format!(
                    "{short}{}",
                    word.split_once('=').map_or_else(&mut next, |it| Ok(it.1))?
                ),
                None => short_spelling(word),
            };
            if self.harmless.iter().any(|harmless| short_spelling(harmless) == word) {
                continue;
            }
            match WITH_VALUE.split(' ').find_map(|flag| Some((flag, word.strip_prefix(flag)?))) {
                Some(("-I", "-")) => return Err(refusal(&word)),
                Some((flag, "")) => self.set(directory, flag, next()?),
                Some((flag, joined)) => self.set(directory, flag, joined),
                None => self.switch(&word)?,
            }
        }
        Ok(())
    }

    fn set(&mut self, directory: &Path, flag: &'static str, value: &str) {
        let options = &mut self.options;
        // `finish` puts the sysroot in the place of the `=`.
        let folder = || match value.strip_prefix('=').or(value.strip_prefix("$SYSROOT")) {
            Some(rest) => Path::new("=").join(rest.trim_start_matches('/')),
            None => directory.join(value),
        };
        match flag {
            "-D" => {
                options.keeps_assertions &= value.split('=').next() != Some("NDEBUG");
                options.macros.define(value)
            }
            "-U" => options.macros.undefine(value),
            "-iquote" => options.quote_dirs.push(folder()),
            "-I" => options.include_dirs.push(folder()),
            "-isystem" => options.system_dirs.push(folder()),
            "-idirafter" => options.after_dirs.push(folder()),
            "-isysroot" => options.sysroot = Some(directory.join(value)),
            "-include" | "-imacros" | "-include-pch" => {
                self.forced.push((flag, directory.into(), value.into()))
            }
            "-target" => self.triple = Some(value.into()),
            _ => {}
        }
    }

    fn switch(&mut self, word: &str) -> Result<(), String> {
        self.floats.note(word);
        self.options.lacks_builtins |= word.starts_with("-fno-builtin") || word == "-ffreestanding";
        let options = &mut self.options;
        let (name, is_on) = word
            .strip_prefix("-fno-")
            .map_or((word.to_owned(), true), |it| (format!("-f{it}"), false));
        match &*name {
            "-funsigned-char" => self.has_unsigned_char = Some(is_on),
            "-fsigned-char" => self.has_unsigned_char = Some(!is_on),
            "-fshort-enums" => self.has_short_enums = Some(is_on),
            "-fwrapv" => options.wraps = is_on,
            "-fstrict-overflow" => options.wraps = !is_on,
            "-ftrapv" => options.wraps &= !is_on,
            "-fstrict-aliasing" => options.no_strict_aliasing = !is_on,
            "-fgnu89-inline" => options.gnu89_inline = is_on,
            "-fms-extensions" => options.ms_extensions = is_on,
            "-nostdinc" => options.no_standard_dirs = true,
            "-ansi" => options.standard = Some("c90".into()),
            _ if let Some(standard) = word.strip_prefix("-std=") => {
                options.standard = Some(standard.into())
            }
            _ if let Some(macros) = known::macros_of(word) => self.implied.apply(&macros),
            _ if word.starts_with("-m") => self.machine.push(word.into()),
            // The source, or another operand.
            _ if !word.starts_with('-') => {}
            _ => return Err(refusal(word)),
        }
        Ok(())
    }

    /// A harness needs its assertions, and the header that declares them, however the code under
    /// test is built.
    pub fn adapt_to_harness(&mut self) {
        if self.options.macros.defines("NDEBUG") {
            self.options.macros.undefine("NDEBUG");
        }
        (self.options.keeps_assertions, self.options.no_standard_dirs) = (true, false);
    }

    pub fn finish(mut self, compiler: &Compiler) -> Result<Options, String> {
        let triple =
            self.triple.take().map_or_else(|| compiler.triple(), |triple| Ok(Some(triple)))?;
        let target = triple.as_deref().map_or(Ok(Target::default()), Target::named)?;
        let Processor { target, mut macros, unsettled } =
            processor::describe(target, triple.as_deref().unwrap_or_default(), &self.machine)?;
        let (is_arm, clang) = (target.architecture == Architecture::Arm, compiler.clang_version());
        let has_short_enums =
            self.has_short_enums.unwrap_or(is_arm && target.is_bare && clang.is_none());
        if is_arm || target.architecture == Architecture::Aarch64 {
            macros.define(if has_short_enums {
                "__ARM_SIZEOF_MINIMAL_ENUM=1"
            } else {
                "__ARM_SIZEOF_MINIMAL_ENUM=4"
            });
        }
        match clang {
            Some(major) => macros.apply(&format!("{CLANG} __clang_major__={major}")),
            None if target.is_bare => processor::use_newlib_integers(target, &mut macros),
            None => {}
        }
        if target.architecture == Architecture::I686 {
            processor::choose_x86_arithmetic(
                &mut macros,
                clang.is_some() || self.machine.iter().any(|it| it == SSE_MATH),
            );
        }
        let mut options = Options {
            target,
            target_macros: macros,
            macros: self.implied.followed_by(&self.options.macros),
            unsettled,
            has_unsigned_char: self.has_unsigned_char.unwrap_or(!target.is_x86()),
            has_short_enums,
            ..self.options
        };
        options.floats = Floats::new(&options, &self.floats);
        let root = options.sysroot.clone().unwrap_or("/".into());
        let lists = [
            &mut options.quote_dirs,
            &mut options.include_dirs,
            &mut options.system_dirs,
            &mut options.after_dirs,
        ];
        for folder in lists.into_iter().flatten() {
            if let Ok(rest) = folder.strip_prefix("=") {
                *folder = root.join(rest);
            }
        }
        add_forced_files(&mut options, &self.forced, self.precompiled_headers)?;
        Ok(options)
    }
}

const CLANG: &str = "__clang__ __llvm__ __clang_minor__=0 __clang_patchlevel__=0";

/// Takes off `-Wp,`, `-Xpreprocessor` and `-Xclang`. A driver passes what they wrap after its other
/// options.
fn unwrapped(words: &[String]) -> Vec<&str> {
    let (mut plain, mut wrapped, mut words) =
        (Vec::new(), Vec::new(), words.iter().map(String::as_str));
    while let Some(word) = words.next() {
        match word {
            "-Xpreprocessor" | "-Xclang" => wrapped.extend(words.next()),
            _ if let Some(list) = word.strip_prefix("-Wp,") => wrapped.extend(list.split(',')),
            _ => plain.push(word),
        }
    }
    [plain, wrapped].concat()
}

/// gcc reads a long option that it does not know, such as `--signed-char`, as one with `-f`.
fn short_spelling(word: &str) -> String {
    match word.strip_prefix("--") {
        Some("ansi") => "-ansi".into(),
        Some("no-standard-includes") => "-nostdinc".into(),
        Some(long) if let Some(level) = long.strip_prefix("optimize") => {
            format!("-O{}", level.trim_start_matches('='))
        }
        Some(long) if let Some(name) = long.strip_prefix("machine-") => format!("-m{name}"),
        Some(long) if let Some(name) = long.strip_prefix("warn-") => format!("-W{name}"),
        Some(long) if known::macros_of(word).is_none() => format!("-f{long}"),
        _ => word.into(),
    }
}

/// A precompiled header is read from its source, which may lie in a folder that only the database
/// knows.
fn add_forced_files(
    options: &mut Options,
    forced: &[(&str, PathBuf, String)],
    headers: &[PathBuf],
) -> Result<(), String> {
    for (flag, directory, written) in forced {
        let is_precompiled = *flag == "-include-pch";
        let name =
            if is_precompiled { Path::new(written).with_extension("") } else { written.into() };
        let is_namesake = |other: &Path| other.file_name() == name.file_name();
        if is_precompiled
            && forced.iter().any(|other| other.0 == "-include" && is_namesake(other.2.as_ref()))
        {
            continue;
        }
        let searched =
            [directory].into_iter().chain(options.folders()).map(|folder| folder.join(&name));
        let found = searched
            .chain(headers.iter().filter(|it| is_namesake(it)).cloned())
            .find(|path| path.is_file());
        if found.is_none() && is_precompiled {
            return Err(format!("the source of the precompiled header {written} cannot be found"));
        }
        // One that is not found may still be the system's.
        let files =
            if *flag == "-imacros" { &mut options.macro_files } else { &mut options.preincludes };
        files.push(found.unwrap_or(name));
    }
    Ok(())
}
