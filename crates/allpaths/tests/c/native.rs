//! gcc and glibc are the oracle: each safe test program that reads no input also passes its
//! assertions natively.

use std::process::Command;

/// Whether gcc builds the same program that allpaths verifies, and it reads no input.
fn is_whole(source: &str) -> bool {
    // Any other option may change the program, as `--stub` does, or its dialect.
    let neutral = ["--check", "--no-check", "--without", "--malloc-never-fails"];
    let flags = source.lines().find_map(|line| line.strip_prefix("// flags:")).unwrap_or_default();
    let mut options = flags.split([' ', '=']).filter(|word| word.starts_with('-'));
    let inputs = ["__VERIFIER_", "allpaths.h", "LLVMFuzzer"];
    options.all(|option| neutral.contains(&option))
        && !inputs.iter().any(|word| source.contains(word))
}

#[test]
fn safe_programs_without_inputs_run_natively() {
    let folder = tempfile::tempdir().unwrap();
    let (binary, mut count) = (folder.path().join("program"), 0);
    for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/c")) {
        let path = entry.unwrap().into_path();
        let source = std::fs::read_to_string(&path).unwrap_or_default();
        if source.starts_with("// expect: safe") && source.contains("assert(") && is_whole(&source)
        {
            let mut gcc = Command::new("gcc");
            gcc.args(["-std=gnu17", "-fpermissive", "-w", "-o"]).arg(&binary).arg(&path).arg("-lm");
            assert!(gcc.output().unwrap().status.success(), "gcc rejects {}", path.display());
            let run = Command::new(&binary).output().unwrap();
            assert!(
                run.status.success(),
                "{}: {}",
                path.display(),
                String::from_utf8_lossy(&run.stderr)
            );
            count += 1;
        }
    }
    assert!(count >= 10, "only {count} programs were run");
}

/// `allpaths run` runs a program once, with every input 0, so nothing in its environment fails.
#[test]
fn closed_programs_print_what_they_do_with_glibc() {
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/c/closed")).unwrap()
    {
        let (path, folder) = (entry.unwrap().path(), tempfile::tempdir().unwrap());
        let binary = folder.path().join("program");
        let mut gcc = Command::new("gcc");
        gcc.args(["-w", "-fno-builtin", "-o"]).arg(&binary).arg(&path);
        assert!(gcc.status().unwrap().success(), "gcc rejects {}", path.display());
        let native = Command::new(&binary).current_dir(&folder).output().unwrap();
        let modelled = Command::new(env!("CARGO_BIN_EXE_allpaths")).arg("run").arg(&path).output();
        let [native, modelled] =
            [native, modelled.unwrap()].map(|run| String::from_utf8(run.stdout).unwrap());
        assert!(native.lines().count() > 5, "{} prints too little", path.display());
        assert_eq!(modelled, native, "{}", path.display());
    }
}
