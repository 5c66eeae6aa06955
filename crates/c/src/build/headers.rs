//! Where the standard headers are: in the sysroot, where Debian puts a target's, or else this
//! machine's own.

use super::{Architecture, Options};
use std::path::{Path, PathBuf};

/// Headers that adapt glibc's appear to be in these folders.
pub const FOR_OPTIMISED: &str = "<headers>/optimised";
pub const FOR_BARE_TARGETS: &str = "<headers>/bare";
const FOR_BORROWED: &str = "<headers>/borrowed";

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("include/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "optimised/features.h",
    "bare/stdint.h",
    "bare/stdio.h",
    "bare/time.h",
    "borrowed/bits/fcntl.h",
    "borrowed/bits/floatn.h",
    "borrowed/bits/stdint-intn.h",
    "borrowed/bits/stdint-uintn.h",
    "borrowed/bits/struct_mutex.h",
    "borrowed/bits/typesizes.h",
    "borrowed/bits/wordsize.h",
    "borrowed/gnu/stubs.h"
];

pub fn source(path: &Path) -> Option<&'static str> {
    let name = path.strip_prefix("<headers>").ok()?;
    FILES.iter().find(|file| Path::new(file.0) == name).map(|file| file.1)
}

/// Whether the target has no headers here, so that this machine's stand in.
pub fn are_borrowed(options: &Options) -> bool {
    !options.no_standard_dirs && !options.target.is_x86() && own_dirs(options).is_none()
}

pub fn standard_dirs(options: &Options) -> Vec<PathBuf> {
    own_dirs(options).unwrap_or_else(|| {
        let host = format!("{}-linux-gnu", std::env::consts::ARCH);
        [FOR_BORROWED.into()].into_iter().chain(dirs_under(Path::new("/"), &host)).collect()
    })
}

/// The library's models are those of glibc, so a bare target uses another library's headers only if
/// it is told to.
fn own_dirs(options: &Options) -> Option<Vec<PathBuf>> {
    let multiarch = match options.target.architecture {
        Architecture::I686 => "i386-linux-gnu".to_owned(),
        _ => options.target.to_string(),
    };
    let cross = PathBuf::from(format!("/usr/{}/include", options.target));
    match &options.sysroot {
        Some(root) if root != Path::new("/") => {
            Some([dirs_under(root, &multiarch), vec![root.join("include")]].concat())
        }
        _ if options.target.is_bare => None,
        _ if Path::new("/usr/include").join(&multiarch).join("bits").exists() => {
            Some(dirs_under(Path::new("/"), &multiarch))
        }
        _ if cross.join("stdio.h").exists() => Some(vec![cross, "/usr/include".into()]),
        _ => None,
    }
}

fn dirs_under(root: &Path, multiarch: &str) -> Vec<PathBuf> {
    vec![
        root.join("usr/local/include"),
        root.join("usr/include").join(multiarch),
        root.join("usr/include"),
    ]
}
