//! The C library.
//!
//! - An *intrinsic* is expanded at its call, in `draft`: inputs, allocation, copies, ends of the
//!   program, simple mathematics.
//! - A *native* is Rust that the machine runs, in `models`.
//! - All else is C, in the files beside this one. A file is parsed when a name that it defines is
//!   first needed.

mod limits;
mod math;

pub use limits::{LENGTH_BITS, STACK_SIZE, START_UP};
pub use math::FUNCTIONS;

use crate::checks::Policy;
use allpaths_frontend::Property;
use rustc_hash::FxHashMap;
use std::{path::Path, sync::LazyLock};

/// The folder that the built-in files appear to be in.
pub const DIRECTORY: &str = "<allpaths>";

/// The part of it that programs can include.
pub const INCLUDE_DIRECTORY: &str = "<allpaths>/include";

/// The functions that give the program a block to free.
pub const ALLOCATORS: &[&str] = &[
    "aligned_alloc",
    "asprintf",
    "calloc",
    "fdopen",
    "fopen",
    "getdelim",
    "getline",
    "malloc",
    "memalign",
    "posix_memalign",
    "realloc",
    "reallocarray",
    "strdup",
    "strndup",
    "tmpfile",
    "vasprintf",
];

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
    "complex.c",
    "ctype.c",
    "errno.c",
    "math.c",
    "mutex.c",
    "numbers.c",
    "position.c",
    "posix.c",
    "printf.c",
    "random.c",
    "scanf.c",
    "signal.c",
    "stdio.c",
    "stdlib.c",
    "string.c",
    "uninterpreted.c",
    "wchar.c"
];

pub fn source(path: &Path) -> Option<&'static str> {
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
    let is_private = ["static ", "typedef ", "extern ", "struct ", "union ", "enum "]
        .iter()
        .any(|start| line.starts_with(start));
    if is_private || !line.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_') {
        return None;
    }
    line[..line.find(['(', '=', ';'])?].trim_end().rsplit_once([' ', '*']).map(|(_, name)| name)
}

/// The standard's name for a function that glibc's headers have renamed.
pub fn plain_name(name: &str) -> &str {
    // A fortified copy has one more argument, at the end.
    let fortified = name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk"));
    let fortified = fortified.filter(|name| name.starts_with("mem") || name.starts_with("st"));
    fortified.or(name.strip_prefix("__isoc99_")).or(name.strip_prefix("__isoc23_")).unwrap_or(name)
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

/// The variant of a printing function that returns no count.
pub fn uncounted(name: &str) -> Option<&'static str> {
    [
        "__uncounted_printf",
        "__uncounted_fprintf",
        "__uncounted_puts",
        "__uncounted_vprintf",
        "__uncounted_vfprintf",
    ]
    .into_iter()
    .find(|variant| variant.strip_prefix("__uncounted_") == Some(name))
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
