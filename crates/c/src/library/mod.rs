//! The C library.
//!
//! - An *intrinsic* is expanded at its call, in `draft`: inputs, allocation, copies, ends of the
//!   program, simple mathematics.
//! - A *native* is Rust that the machine runs, in `models`.
//! - All else is C, in the files beside this one. A file is parsed when a name that it defines is
//!   first needed.

mod limits;
mod math;
mod names;

pub use limits::{LENGTH_BITS, PAGE_SIZE, STACK_SIZE, START_UP};
pub use math::FUNCTIONS;
pub use names::{
    ALLOCATORS, OPENERS, bounded_by_literal, needs_wide_long, plain_name, spellings, uncounted,
};

use crate::checks::Policy;
use allpaths_frontend::Property;
use rustc_hash::FxHashMap;
use std::{path::Path, sync::LazyLock};

/// The folder that the built-in files appear to be in.
pub const DIRECTORY: &str = "<allpaths>";

/// The part of it that programs can include.
pub const INCLUDE_DIRECTORY: &str = "<allpaths>/include";

macro_rules! files {
    ($($name:literal),*) => {
        &[$((concat!("<allpaths>/", $name), include_str!(concat!("c/", $name)))),*]
    };
}

/// Each with its path and its text.
pub const FILES: &[(&str, &str)] = files![
    "include/allpaths.h",
    "library.h",
    "bits.c",
    "calendar.c",
    "complex.c",
    "ctype.c",
    "errno.c",
    "error.c",
    "getopt.c",
    "inet.c",
    "math.c",
    "mutex.c",
    "numbers.c",
    "printf.c",
    "random.c",
    "stdlib.c",
    "string.c",
    "uninterpreted.c",
    "wchar.c",
    "system/system.h",
    "system/conversion.h",
    "system/clock.c",
    "system/descriptor.c",
    "system/file.c",
    "system/folder.c",
    "system/input.c",
    "system/mapping.c",
    "system/memory_stream.c",
    "system/name.c",
    "system/output.c",
    "system/path.c",
    "system/poll.c",
    "system/position.c",
    "system/process.c",
    "system/scanf.c",
    "system/signal.c",
    "system/socket.c",
    "system/stream.c",
    "system/wide.c"
];

/// The models in this folder read inputs, so a native replay runs them too. It leaves the others to
/// glibc.
const SYSTEM_DIRECTORY: &str = "<allpaths>/system/";

/// The text of the system's models as one file.
pub fn system_sources() -> impl Iterator<Item = &'static str> {
    let is_needed = |path: &str| path.starts_with(SYSTEM_DIRECTORY) || path.ends_with("/library.h");
    let texts = FILES.iter().filter(move |(path, _)| is_needed(path)).map(|(_, text)| text);
    texts.flat_map(|text| text.split_inclusive('\n')).filter(|line| !line.starts_with("#include"))
}

/// The names that the system's models define.
pub fn system_names() -> impl Iterator<Item = &'static str> {
    let is_model = |path: &str| path.starts_with(SYSTEM_DIRECTORY) && path.ends_with(".c");
    let texts = FILES.iter().filter(move |(path, _)| is_model(path)).map(|(_, text)| text);
    texts.flat_map(|text| text.lines().filter_map(defined_on))
}

fn is_system_function(name: &str) -> bool {
    file_defining(name).is_some_and(|file| FILES[file].0.starts_with(SYSTEM_DIRECTORY))
}

pub fn source(path: &Path) -> Option<&'static str> {
    let path = path
        .strip_prefix(format!("{SYSTEM_DIRECTORY}.."))
        .map_or(path.into(), |name| Path::new(DIRECTORY).join(name));
    FILES.iter().find(|(name, _)| Path::new(name) == path).map(|(_, text)| *text)
}

/// An index into [`FILES`].
pub fn file_defining(name: &str) -> Option<usize> {
    static INDEX: LazyLock<FxHashMap<&str, usize>> = LazyLock::new(|| {
        let sources = FILES.iter().enumerate().filter(|(_, (path, _))| path.ends_with(".c"));
        sources
            .flat_map(|(file, (_, text))| {
                text.lines().filter_map(defined_on).map(move |name| (name, file))
            })
            .collect()
    });
    INDEX.get(name).copied()
}

/// In the library's files, a line that starts with a type defines an external name.
fn defined_on(line: &str) -> Option<&str> {
    let is_private = || ["static ", "typedef ", "extern "].iter().any(|it| line.starts_with(it));
    if !line.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') || is_private()
    {
        return None;
    }
    let end = line.find(['(', '=', ';', '{'])?;
    // It may only define a type, or declare what another file defines.
    let is_prototype = line[end..].starts_with('(') && line.ends_with(';');
    if line[end..].starts_with('{') || is_prototype {
        return None;
    }
    line[..end].trim_end().rsplit_once([' ', '*']).map(|(_, name)| name)
}

/// Whether a call means the same whatever body the program gives the function.
pub fn overrides(name: &str, policy: Policy) -> bool {
    matches!(policy.property, Property::Default | Property::UnreachCall)
        && matches!(name, "reach_error" | "__VERIFIER_error")
}

/// The declaration of a `__VERIFIER_nondet_*` whose result is no `int`.
pub fn nondet_declaration(name: &str) -> Option<String> {
    let suffix = name.strip_prefix("__VERIFIER_nondet_")?;
    let integer = |name| match name {
        "char" | "short" | "int" | "long" => Some(name),
        "longlong" => Some("long long"),
        "int128" => Some("__int128"),
        _ => None,
    };
    let ty = match suffix {
        "int" => return None,
        "bool" | "_Bool" => "_Bool".into(),
        "float" | "double" | "unsigned" => suffix.into(),
        "size_t" => "__SIZE_TYPE__".into(),
        "pointer" => "void *".into(),
        _ => match suffix.strip_prefix('u') {
            Some(signed) => format!("unsigned {}", integer(signed)?),
            None => integer(suffix)?.to_owned(),
        },
    };
    Some(format!("{ty} {name}(void);\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Config, Target,
        checks::Check,
        ids::{Definition, Linked},
        link::Linker,
        lower::lower,
    };

    #[test]
    fn a_line_that_starts_with_a_type_defines_a_name() {
        assert_eq!(
            defined_on("const int **__ctype_tolower_loc(void) { return 0; }"),
            Some("__ctype_tolower_loc")
        );
        assert_eq!(defined_on("FILE *stdin = &standard[0];"), Some("stdin"));
        assert_eq!(defined_on("static int number;"), None);
        assert_eq!(defined_on("struct tm *gmtime(const time_t *when)"), Some("gmtime"));
        assert_eq!(defined_on("struct pair { int one; };"), None);
        assert_eq!(defined_on("int declared(void);"), None);
        assert_eq!(defined_on("    int local = 0;"), None);
    }

    #[test]
    fn every_function_is_indexed_and_calls_only_what_exists() {
        for triple in [
            "x86_64-linux-gnu",
            "i686-linux-gnu",
            "aarch64-linux-gnu",
            "arm-none-eabi",
            "riscv32-unknown-elf",
        ] {
            let linker = &Linker::new(&Config::default(), Target::named(triple).unwrap());
            for (path, text) in FILES.iter().filter(|(path, _)| path.ends_with(".c")) {
                let mut indexed: Vec<&str> = text.lines().filter_map(defined_on).collect();
                let Linked::Defined(Definition { unit, .. }) = linker.in_library(indexed[0]) else {
                    panic!("{path}")
                };
                let unit = linker.unit(unit);
                let mut exported: Vec<String> =
                    unit.exports().map(|(name, ..)| name.to_string()).collect();
                indexed.sort_unstable();
                exported.sort_unstable();
                assert_eq!(indexed, exported, "{path}");
                for function in unit.functions() {
                    let body = unit.body(linker, function, false);
                    lower(linker, &body);
                }
            }
            let checks = (0..).map_while(|index| linker.checks.get(index));
            let missing: Vec<_> =
                checks.filter(|check| matches!(check, Check::Bodiless(_))).collect();
            assert!(missing.is_empty(), "{missing:?}");
        }
    }
}
