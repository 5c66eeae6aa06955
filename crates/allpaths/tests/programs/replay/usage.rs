//! `--emit-test` on projects as users have them.

use super::{Replay, printed, shell};
use libtest_mimic::{Failed, Trial};
use std::{fs, process::Command};
use tempfile::TempDir;

type Checked = Result<(), Failed>;

const DIVIDES: &str =
    "int __VERIFIER_nondet_int(void);\nint main(void) { return 7 / __VERIFIER_nondet_int(); }\n";
const ASSERTS: &str = "import org.sosy_lab.sv_benchmarks.Verifier;
class Main { public static void main(String[] a) { assert Verifier.nondetInt() != 41; \
                       Verifier.nondetInt(); } }";

macro_rules! trials {
    ($($test:ident),*) => { vec![$(Trial::test(concat!("replay/", stringify!($test)), $test)),*] };
}

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        options_and_awkward_paths_reach_gcc,
        each_file_of_a_database_keeps_its_options,
        a_harness_replaces_a_function_of_a_database,
        a_fuzz_targets_inputs_are_written_as_files,
        the_programs_own_rand_is_kept,
        the_verdict_stays_the_last_line,
        each_violation_has_its_own_test,
        a_long_run_stays_short,
        a_safe_program_gets_no_test,
        a_file_of_the_users_is_never_overwritten,
        an_input_that_cannot_be_forced_is_named,
        java_saved_on_windows_replays_with_the_users_own_verifier
    ];
    if cfg!(feature = "replay-tests") {
        trials.extend(trials![the_junit_test_fails_until_the_program_is_repaired]);
    }
    trials
}

struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn verify(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_allpaths"));
        command.current_dir(&self.0).arg("verify").args(arguments);
        command
    }
}

fn options_and_awkward_paths_reach_gcc() -> Checked {
    let project = Project::new(&[
        ("my include/limit.h", "int limit(int); void never_defined(void);"),
        (
            "it's $a.c",
            "#include <limit.h>\nstatic int f(int x) { if (x != x) never_defined(); return 1 / \
             limit(x); }",
        ),
        ("@b.c", "int limit(int x) { return x == (size); }\nint main(void) { return 0; }"),
    ]);
    let arguments =
        ["it's $a.c", "@b.c", "-I", "my include", "-Dsize=3 * 4", "--std=c89", "--entry=f"];
    Replay::emit(project.verify(&arguments))?.fails_as_reported()
}

fn each_file_of_a_database_keeps_its_options() -> Checked {
    let database = r#"[{"directory": "src", "file": "a.c", "command": "cc -DN=1 -c a.c"},
                       {"directory": "src", "file": "b.c", "command": "cc -DN=2 -c b.c"}]"#;
    let project = Project::new(&[
        ("compile_commands.json", database),
        ("src/a.c", "int b(void);\nint main(void) { return 1 / (b() - 2 * N); }"),
        ("src/b.c", "int b(void) { return N; }"),
    ]);
    Replay::emit(project.verify(&["compile_commands.json"]))?.fails_as_reported()
}

fn a_harness_replaces_a_function_of_a_database() -> Checked {
    let database = r#"[{"directory": ".", "file": "a.c", "command": "cc -c a.c"},
                       {"directory": ".", "file": "tool.c", "command": "cc -c tool.c"}]"#;
    let project = Project::new(&[
        ("compile_commands.json", database),
        ("a.c", "int inner(void) { return 1; }\nint outer(void) { return 7 / inner(); }"),
        ("tool.c", "int main(void) { return 0; }"),
        ("h.c", "int inner(void) { return 0; }\nint outer(void);\nint main(void) { outer(); }"),
    ]);
    Replay::emit(project.verify(&["compile_commands.json", "h.c"]))?.fails_as_reported()
}

fn a_fuzz_targets_inputs_are_written_as_files() -> Checked {
    let target = "int LLVMFuzzerTestOneInput(const unsigned char *data, unsigned long size) {
        static int is_armed;
        if (is_armed && size == 1) return 7 / (data[0] - 'k');
        is_armed = size == 3 && data[0] == 'o' && data[1] == 0 && data[2] == 0xff;
        return 0;
    }";
    let project = Project::new(&[("a.c", target)]);
    let replay = Replay::emit(project.verify(&["a.c"]))?;
    assert_eq!(fs::read(replay.folder.path().join("allpaths-input-1"))?, b"o\0\xff");
    assert_eq!(fs::read(replay.folder.path().join("allpaths-input-2"))?, b"k");
    replay.fails_as_reported()
}

fn the_programs_own_rand_is_kept() -> Checked {
    let main =
        "int rand(void), getchar(void);\nint main(void) { return 1 / (getchar() - rand()); }";
    let project = Project::new(&[("a.c", main), ("b.c", "int rand(void) { return 4; }")]);
    Replay::emit(project.verify(&["a.c", "b.c"]))?.fails_as_reported()
}

fn the_verdict_stays_the_last_line() -> Checked {
    let project = Project::new(&[("a.c", DIVIDES)]);
    let text = printed(&project.verify(&["a.c", "--emit-test", "out"]).output()?);
    assert_eq!(text.lines().last(), Some("VIOLATION: division-by-zero at a.c:2"));
    let command = text.lines().find(|line| line.starts_with("  gcc ")).ok_or("no command")?;
    assert!(printed(&shell(project.0.path(), command)?).contains("division by zero"));
    Ok(())
}

fn each_violation_has_its_own_test() -> Checked {
    let project = Project::new(&[("a.c", "int f(int x) {\n  int y = 9 / x;\n  return x + 1;\n}")]);
    let replay = Replay::emit(project.verify(&["a.c", "--entry=f", "--keep-going"]))?;
    assert_eq!(fs::read_dir(&replay.folder)?.count(), 2);
    replay.fails_as_reported()
}

fn a_long_run_stays_short() -> Checked {
    let source = "int __VERIFIER_nondet_int();\nint main() { for (int n = 0; \
                  __VERIFIER_nondet_int();) n += 1 << 16; }";
    let replay = Replay::emit(Project::new(&[("a.c", source)]).verify(&["a.c"]))?;
    let text = fs::read_to_string(replay.folder.path().join("allpaths-replay.c"))?;
    assert!(text.contains("{ 32768, { 0x1 } },"), "{text}");
    Ok(())
}

fn a_safe_program_gets_no_test() -> Checked {
    let project = Project::new(&[("a.c", "int main(void) {}")]);
    assert!(project.verify(&["a.c", "--emit-test", "out"]).output()?.status.success());
    assert!(!project.0.path().join("out").exists());
    Ok(())
}

fn a_file_of_the_users_is_never_overwritten() -> Checked {
    let project = Project::new(&[("a.c", DIVIDES), ("mine/allpaths.h", "mine")]);
    let output = project.verify(&["a.c", "--emit-test", "mine"]).output()?;
    assert_eq!(output.status.code(), Some(2));
    assert!(
        ["VIOLATION", "allpaths did not write it"]
            .iter()
            .all(|part| printed(&output).contains(part))
    );
    assert_eq!(fs::read_to_string(project.0.path().join("mine/allpaths.h"))?, "mine");
    for _ in 0..2 {
        assert_eq!(
            project.verify(&["a.c", "--emit-test", "again"]).output()?.status.code(),
            Some(1)
        );
    }
    Ok(())
}

fn an_input_that_cannot_be_forced_is_named() -> Checked {
    let source = "void reach_error(void);\nint main(void) { int never_set; if (never_set == 7) \
                  reach_error(); }";
    let replay =
        Replay::emit(Project::new(&[("a.c", source)]).verify(&["a.c", "--property=unreach-call"]))?;
    let notes = replay.report["tests"][0]["notes"].to_string();
    assert!(notes.contains("cannot be forced") && notes.contains("never_set"), "{notes}");
    Ok(())
}

fn java_saved_on_windows_replays_with_the_users_own_verifier() -> Checked {
    let own = "package org.sosy_lab.sv_benchmarks; public class Verifier { public static int \
               nondetInt() { return 0; } }";
    let main = format!("\u{feff}{}", ASSERTS.replace('\n', "\r\n"));
    let project = Project::new(&[("my src/Main.java", &main), ("my src/Verifier.java", own)]);
    Replay::emit(project.verify(&["my src"]))?.fails_as_reported()
}

/// Uses the jars of Debian's `junit5`.
fn the_junit_test_fails_until_the_program_is_repaired() -> Checked {
    let is_needed = |name: &str| {
        let prefixes = [
            "junit-jupiter",
            "junit-platform",
            "opentest4j",
            "apiguardian",
            "picocli.jar",
            "univocity",
        ];
        prefixes.iter().any(|prefix| name.starts_with(prefix))
    };
    let jars = fs::read_dir("/usr/share/java")?
        .flatten()
        .filter(|jar| is_needed(&jar.file_name().to_string_lossy()));
    let jars = std::env::join_paths(jars.map(|jar| jar.path()))?.display().to_string();
    let project = Project::new(&[("Main.java", ASSERTS)]);
    project.verify(&["Main.java", "--emit-test", "out"]).output()?;
    let command = format!(
        "javac -proc:none -d classes -cp {jars} -sourcepath out Main.java \
         out/AllpathsReplayTest.java && java -cp classes:{jars} \
         org.junit.platform.console.ConsoleLauncher -c AllpathsReplayTest"
    );
    let text = printed(&shell(project.0.path(), &command)?);
    assert!(text.contains(" 1 tests failed") && text.contains("Main.main(Main.java:2)"), "{text}");
    project.write(
        "Main.java",
        &ASSERTS.replace("41", "42").replace("nondetInt();", "nondetInt(); Verifier.nondetInt();"),
    );
    let text = printed(&shell(project.0.path(), &command)?);
    assert!(text.contains(" 1 tests successful"), "{text}");
    Ok(())
}
