//! Programs without inputs. Each must print the same under `allpaths run` as it does natively.

mod generate;

use crate::{Failure, Tally, javac, output, said, succeed};
use anyhow::Result;
use std::{fs, ops::Range, path::Path, process::Command};

const CSMITH_HEADERS: &str = "-I/usr/include/csmith";
/// Some of Csmith's programs run for hours. Those are left out.
const NATIVE_SECONDS: &str = "0.2";
const END_OF_PROGRAM: &str = "~~~~\n";

/// Every check is on, since Csmith's programs have no undefined behaviour. Odd seeds use 32-bit
/// pointers.
pub fn csmith(allpaths: &Path, seeds: Range<u64>) -> Result<Tally> {
    let (scratch, mut tally) = (tempfile::tempdir()?, Tally::default());
    let folder = scratch.path();
    for seed in seeds {
        let options = [
            "--seed",
            &seed.to_string(),
            "--max-funcs",
            "3",
            "--max-block-depth",
            "3",
            "--no-argc",
        ];
        let source = succeed(folder, Command::new("csmith").args(options))?;
        let (machine, model) = [("-m64", "LP64"), ("-m32", "ILP32")][seed as usize % 2];
        fs::write(folder.join("closed.c"), &source)?;
        succeed(
            folder,
            Command::new("gcc").args(["-w", machine, CSMITH_HEADERS, "closed.c", "-o", "closed"]),
        )?;
        let native = output(folder, Command::new("timeout").args([NATIVE_SECONDS, "./closed"]))?;
        if native.status.success() {
            let arguments = ["closed.c", CSMITH_HEADERS, "--data-model", model];
            tally.add(compare(allpaths, folder, &arguments, &said(&native), seed, source)?);
        }
    }
    Ok(tally)
}

pub fn java(allpaths: &Path, seeds: Range<u64>) -> Result<Tally> {
    let (scratch, mut tally) = (tempfile::tempdir()?, Tally::default());
    let (folder, prelude) = (scratch.path(), include_str!("Prelude.java"));
    let classes: Vec<String> = seeds.clone().map(generate::class).collect();
    let call = |seed| {
        format!("Program{seed}.run(); System.out.println(\"{}\");\n", END_OF_PROGRAM.trim_end())
    };
    let calls: String = seeds.clone().map(call).collect();
    let main = format!("class Native {{ public static void main(String[] args) {{\n{calls}}} }}\n");
    javac(folder, "Native.java", &[prelude, &classes.concat(), &main].concat())?;
    for ((seed, class), native) in
        seeds.zip(classes).zip(crate::java(folder, "Native")?.split(END_OF_PROGRAM))
    {
        let (file, entry) =
            (format!("classes/Program{seed}.class"), format!("--entry=Program{seed}.run"));
        let arguments = [&file, &entry, "--classpath=classes"];
        tally.add(compare(allpaths, folder, &arguments, native, seed, [prelude, &class].concat())?);
    }
    Ok(tally)
}

fn compare(
    allpaths: &Path,
    folder: &Path,
    arguments: &[&str],
    native: &str,
    seed: u64,
    source: String,
) -> Result<Tally> {
    let answer = output(folder, Command::new(allpaths).arg("run").args(arguments))?;
    let agrees = answer.status.success() && answer.stdout == native.as_bytes();
    let description =
        format!("natively:\n{native}with {}:\n{}", arguments.join(" "), said(&answer));
    let failures = (!agrees).then_some(Failure { seed, source, description }).into_iter().collect();
    Ok(Tally { programs: 1, runs: 1, decided: agrees.into(), failures })
}
