//! The C front end on one large file: reading it, and lowering all of it, beside `gcc -O0 -c`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::measure::measure;

const LIMIT: Duration = Duration::from_secs(300);

/// The C front end. Needs gcc.
#[derive(clap::Args)]
pub struct Args {
    /// A C file without `main`, such as SQLite's amalgamation
    file: PathBuf,
}

pub fn run(allpaths: &Path, args: &Args) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (empty, small) = (folder.path().join("empty.c"), folder.path().join("small.c"));
    std::fs::write(&empty, "int main(void) { return 0; }\n")?;
    let headers = ["assert", "stdio", "stdlib", "string"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    std::fs::write(&small, headers + "int main(void) { assert(strlen(\"ab\") == 2); }\n")?;
    let command = |program: &Path, options: &[&str], files: &[&Path]| {
        let mut command = Command::new(program);
        command.args(options).args(files);
        command
    };
    let rows = [
        (
            "`gcc -O0 -c`",
            command(Path::new("gcc"), &["-O0", "-w", "-c", "-o", "/dev/null"], &[&args.file]),
        ),
        (
            "Read it and lower every function",
            command(allpaths, &["run", "--lower-only"], &[&args.file, &empty]),
        ),
        (
            "Verify an empty `main` beside it",
            command(allpaths, &["verify", "--jobs", "1"], &[&args.file, &empty]),
        ),
        (
            "Verify a small file with four headers",
            command(allpaths, &["verify", "--jobs", "1"], &[&small]),
        ),
    ];
    println!("| Work | CPU s | Peak MB |\n|---|---|---|");
    for (work, mut command) in rows {
        let measured = measure(&mut command, LIMIT)?;
        ensure!(measured.status.is_some_and(|status| status.success()), "{work} failed");
        println!("| {work} | {:.3} | {} |", measured.cpu.as_secs_f64(), measured.peak_bytes >> 20);
    }
    Ok(())
}
