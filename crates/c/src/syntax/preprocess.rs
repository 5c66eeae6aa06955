//! From a file to its tokens: the search for headers, and the predefined macros.

use super::{
    bounds,
    diagnostics::{describe, first_error},
};
use crate::{
    annotations,
    build::{Options, headers},
    library,
    reading::read_source,
};
use rucc_base::{Interner, float::Format};
use rucc_diag::{SourceBytes, SourceMap};
use rucc_lex::PpToken;
use rucc_pp::{Predef, Preprocessor, Timestamp};
use rucc_session::{FileSystem, GnucVersion, Preinclude, SearchPath, Std};
use rucc_target::TargetInfo;
use std::{
    io,
    path::{Path, PathBuf},
};

/// The compiler whose behaviour is taken where C leaves a choice. glibc's headers adapt to it.
pub(super) const GCC: GnucVersion = GnucVersion { major: 12, minor: 2, patch: 0 };

/// Read before each file, and after those of `-include`.
const PRELUDE: &str = "/<prelude>";
const KEEP_ASSERTIONS: &str =
    "#ifdef NDEBUG\n#undef NDEBUG\n#ifdef assert\n#include <assert.h>\n#endif\n#endif\n";

pub(super) struct Preprocessed {
    pub tokens: Vec<PpToken>,
    pub names: Interner,
    pub sources: SourceMap,
    pub target: TargetInfo,
}

/// The disk, and the files that are built in.
#[derive(Debug)]
struct Files {
    /// The text of [`PRELUDE`].
    prelude: String,
    opens_annotations: bool,
}

impl FileSystem for Files {
    fn read(&self, path: &Path) -> io::Result<SourceBytes> {
        match library::source(path).or_else(|| headers::source(path)) {
            Some(source) => Ok(SourceBytes::new(source)),
            None if path == Path::new(PRELUDE) => Ok(SourceBytes::new(self.prelude.clone())),
            None if self.opens_annotations => {
                read_source(path).map(annotations::uncomment).map(SourceBytes::new)
            }
            None => read_source(path).map(SourceBytes::new),
        }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| path.to_owned())
    }
}

/// The standard, and whether GNU's extensions are on.
pub(super) fn dialect(options: &Options) -> Result<(Std, bool), String> {
    let standard = options.standard.as_deref().unwrap_or("gnu17");
    Std::from_flag(standard)
        .ok_or_else(|| format!("`{standard}` is not a C standard: try c99, c17 or gnu17"))
}

/// Whether a file gives the same tokens under both options.
pub fn reads_alike(path: &Path, first: &Options, second: &Options) -> Result<bool, String> {
    let read = |options| Preprocessed::new(path, options, "", Interner::new());
    let (first, second) = (read(first)?, read(second)?);
    let [first, second] = [&first, &second].map(|it| {
        it.tokens.iter().map(|token| (token.kind, token.value.map(|name| it.names.resolve(name))))
    });
    Ok(first.eq(second))
}

impl Preprocessed {
    pub fn new(
        path: &Path,
        options: &Options,
        prelude: &str,
        mut names: Interner,
    ) -> Result<Preprocessed, String> {
        let prelude =
            [if options.keeps_assertions { KEEP_ASSERTIONS } else { "" }, prelude].concat();
        let files = Files { prelude, opens_annotations: options.is_by_function };
        let (search, counted, mut sources) =
            (search_path(options), bounds::Counted::new(&files), SourceMap::new());
        let mut context = rucc_pp::Context::new(&mut names, &mut sources, &counted, &search);
        let ((std, gnu), target) = (dialect(options)?, target_info(path, options));
        context.lex = rucc_lex::Options::for_dialect(std, gnu, false);

        let name = path.display().to_string();
        let bytes = context.fs.read(path).map_err(|error| format!("{name}: {error}"))?;
        let too_large = |_| format!("{name}: the file and its headers are larger than 4 GB");
        let file = context.sources.add_shared(&name, bytes, None).map_err(too_large)?;
        let (mut preprocessor, mut first) = (Preprocessor::new(), Vec::new());
        preprocessor
            .predefine(&target, &predefined(path, options)?, &mut context)
            .map_err(too_large)?;
        preprocessor
            .preinclude(&preincludes(options), &mut first, &mut context)
            .map_err(too_large)?;
        let rest = preprocessor.run(file, &mut context);
        refuse_unsettled_macros(&sources, options)?;
        first_error(&sources, preprocessor.diagnostics())?;
        let tokens: Vec<_> = first.into_iter().chain(rest).map(|token| token.to_pp()).collect();
        bounds::check_chains(&tokens, names.find("else"))
            .map_err(|error| describe(&sources, &error))?;
        Ok(Preprocessed { tokens, names, sources, target })
    }
}

fn target_info(path: &Path, options: &Options) -> TargetInfo {
    let mut target =
        TargetInfo::for_tuple(options.target.to_string().parse().expect("each target is known"));
    target.char_is_signed = !options.has_unsigned_char;
    // `printf` and `scanf` hold every number in a `long double`, and there is no arithmetic for one
    // of 128 bits.
    if target.long_double_format == Format::Quad && library::source(path).is_some() {
        target.long_double_format = Format::X87Extended;
        target.scalars.long_double.format = Format::X87Extended;
    }
    target
}

fn predefined(path: &Path, options: &Options) -> Result<Predef, String> {
    let ((std, gnu_extensions), macros) = (dialect(options)?, options.all_macros());
    // `__NO_CTYPE` makes `isdigit` a call, where glibc would index a table with a symbol.
    let own = ["__ALLPATHS__", "__NO_CTYPE"]
        .into_iter()
        .chain(annotations::is_x_file(path).then_some("XR0"));
    let own = own
        .chain(["linux", "unix"].into_iter().filter(|_| gnu_extensions && !options.target.is_bare));
    Ok(Predef {
        std,
        gnu_extensions,
        gnu89_inline: options.gnu89_inline,
        gnuc: GCC,
        // Threads and shards each read the file, and must get the same program.
        timestamp: Timestamp::from_unix(0),
        defines: own.map(String::from).chain(macros.definitions()).collect(),
        undefines: macros.undefined_names().collect(),
        ..Predef::new()
    })
}

fn preincludes(options: &Options) -> Vec<Preinclude> {
    let file =
        |path: &Path, macros_only| Preinclude { name: path.display().to_string(), macros_only };
    let for_macros = options.macro_files.iter().map(|path| file(path, true));
    let whole = options.preincludes.iter().map(|path| file(path, false));
    for_macros.chain(whole).chain([file(PRELUDE.as_ref(), false)]).collect()
}

fn search_path(options: &Options) -> SearchPath {
    let mut search = SearchPath::new();
    options.quote_dirs.iter().for_each(|dir| search.push_quote(dir));
    options.include_dirs.iter().for_each(|dir| search.push_bracket(dir));
    if options.macros.defines("__OPTIMIZE__") {
        search.push_system(headers::FOR_OPTIMISED);
    }
    options.system_dirs.iter().for_each(|dir| search.push_system(dir));
    if !options.no_standard_dirs {
        if options.target.is_bare && headers::are_borrowed(options) {
            search.push_system(headers::FOR_BARE_TARGETS);
        }
        search.push_system(rucc_session::runtime::DIR);
        headers::standard_dirs(options).into_iter().for_each(|dir| search.push_system(dir));
    }
    options.after_dirs.iter().for_each(|dir| search.push_after(dir));
    search.push_after(library::INCLUDE_DIRECTORY);
    search.remove_duplicates();
    search
}

/// The standard headers may name such a macro, since they mean the same with and without it.
fn refuse_unsettled_macros(sources: &SourceMap, options: &Options) -> Result<(), String> {
    if options.unsettled.is_none() {
        return Ok(());
    }
    let standard = headers::standard_dirs(options);
    let is_own = |name: &str| {
        !name.starts_with('<') && !standard.iter().any(|dir| Path::new(name).starts_with(dir))
    };
    for file in sources.files().iter().filter(|file| is_own(&file.name)) {
        for (index, line) in String::from_utf8_lossy(file.bytes()).lines().enumerate() {
            let words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            for name in words.filter(|word| word.starts_with("__")) {
                if let Some(option) = options.option_unsettling(name) {
                    let place = format!("{}:{}", file.name, index + 1);
                    return Err(format!(
                        "{place}: what {option} makes of `{name}` is not known: add -D{name} or \
                         -U{name}"
                    ));
                }
            }
        }
    }
    Ok(())
}
