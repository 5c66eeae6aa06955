//! The names of the library's functions, and the groups of them that a program is searched for.

/// The functions that give the program a block to free.
pub const ALLOCATORS: &[&str] = &[
    "aligned_alloc",
    "asprintf",
    "calloc",
    "fdopen",
    "fdopendir",
    "fmemopen",
    "fopen",
    "getaddrinfo",
    "getcwd",
    "getdelim",
    "getline",
    "malloc",
    "memalign",
    "open_memstream",
    "opendir",
    "popen",
    "posix_memalign",
    "realloc",
    "reallocarray",
    "realpath",
    "strdup",
    "strndup",
    "tmpfile",
    "vasprintf",
    "wcsdup",
];

/// The functions that give the program a descriptor to close.
pub const OPENERS: &[&str] = &[
    "accept",
    "accept4",
    "creat",
    "dup",
    "dup2",
    "dup3",
    "fcntl",
    "mkstemp",
    "open",
    "openat",
    "pipe",
    "pipe2",
    "socket",
    "socketpair",
];

/// The functions that also have a name that ends in `64`, and whose arguments it leaves alone.
const LARGE_FILES: &[&str] =
    &["creat", "fcntl", "fopen", "freopen", "mkstemp", "open", "openat", "tmpfile"];

/// Those whose offsets or structures it widens, where a `long` has 32 bits.
const LARGE_OFFSETS: &[&str] = &[
    "fgetpos",
    "fseeko",
    "fsetpos",
    "fstat",
    "fstatat",
    "ftello",
    "ftruncate",
    "lseek",
    "lstat",
    "mmap",
    "posix_fadvise",
    "pread",
    "pwrite",
    "readdir",
    "stat",
    "truncate",
];

/// The standard's name for a function that glibc has under several.
pub fn plain_name(name: &str) -> &str {
    // A fortified copy has one more argument, at the end.
    if let Some(plain) = name.strip_prefix("__").and_then(|name| name.strip_suffix("_chk"))
        && (plain.starts_with("mem") || plain.starts_with("st"))
    {
        return plain;
    }
    if let Some(plain) = name.strip_suffix("64")
        && (LARGE_FILES.contains(&plain) || LARGE_OFFSETS.contains(&plain))
    {
        return plain;
    }
    if let Some(plain) = name.strip_suffix("_unlocked")
        && super::is_system_function(plain)
    {
        return plain;
    }
    name.strip_prefix("__isoc99_").or(name.strip_prefix("__isoc23_")).unwrap_or(name)
}

/// The names that a program or its object file may have for a function.
pub fn spellings(name: &str) -> impl Iterator<Item = String> {
    let mut all = vec![name.to_owned(), format!("{name}64")];
    if ["f", "get", "put", "clearerr"].iter().any(|start| name.starts_with(start)) {
        all.push(format!("{name}_unlocked"));
    }
    if name.ends_with("scanf") {
        all.extend([format!("__isoc99_{name}"), format!("__isoc23_{name}")]);
    }
    all.into_iter().filter(move |spelling| plain_name(spelling) == name)
}

/// Whether the symbol takes an `off_t` or a `time_t` of 64 bits, where the models have a `long`.
pub fn needs_wide_long(symbol: &str) -> bool {
    match symbol.strip_suffix("64") {
        Some(plain) if LARGE_OFFSETS.contains(&plain) => true,
        _ => symbol.starts_with("__") && (symbol.ends_with("64") || symbol.ends_with("64_r")),
    }
}

/// The variant of a printing function that returns no count.
pub fn uncounted(name: &str) -> Option<&'static str> {
    [
        "__uncounted_dprintf",
        "__uncounted_fprintf",
        "__uncounted_fwprintf",
        "__uncounted_printf",
        "__uncounted_puts",
        "__uncounted_vfprintf",
        "__uncounted_vprintf",
        "__uncounted_wprintf",
    ]
    .into_iter()
    .find(|variant| variant.strip_prefix("__uncounted_") == Some(name))
}

/// The variant of a function on strings for a call in which one of them is a literal.
pub fn bounded_by_literal(name: &str) -> Option<&'static str> {
    ["__short_strchr", "__short_strcmp", "__short_strncmp"]
        .into_iter()
        .find(|variant| variant.strip_prefix("__short_") == Some(name))
}
