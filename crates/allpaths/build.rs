//! Links the executable with the static C++ library and unwinder where g++ has them: loading the
//! shared ones takes a fifth of a short run.

use std::{env, fs, os::unix::fs::symlink, path::Path, process::Command};

/// Each archive, and the name under which the linker looks for its shared form.
const ARCHIVES: [(&str, &str); 2] = [("libstdc++.a", "libstdc++.a"), ("libgcc_eh.a", "libgcc_s.a")];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = env::var("OUT_DIR").expect("cargo sets it");
    // A shared C++ library needs the shared unwinder, so the first that is missing ends the list.
    for (index, (archive, name)) in ARCHIVES.into_iter().enumerate() {
        let Ok(answer) = Command::new("g++").arg(format!("-print-file-name={archive}")).output()
        else {
            return;
        };
        let archive = String::from_utf8_lossy(&answer.stdout);
        let (archive, link) = (Path::new(archive.trim()), Path::new(&folder).join(name));
        let _ = fs::remove_file(&link);
        if !archive.is_absolute()
            || env::var("HOST") != env::var("TARGET")
            || symlink(archive, link).is_err()
        {
            return;
        }
        if index == 0 {
            // The linker takes the first folder that has either form.
            println!("cargo::rustc-link-arg-bins=-L{folder}");
        }
    }
}
