//! Input that is too large, too little memory, and nobody to read the answer.

use crate::{ONLY_PATHS, Project};
use std::process::{Command, Output};

const ALLPATHS: &str = env!("CARGO_BIN_EXE_allpaths");

/// Verifies under `ulimit -v`, with nothing cached.
fn capped(megabytes: u32, (name, text): (&str, &str), options: &str) -> Output {
    let (project, mut shell) = (Project::with(&[(name, text)]), Command::new("sh"));
    shell.args([
        "-c",
        &format!(r#"ulimit -v {megabytes}000 && exec "$0" verify "$1" {options}"#),
        ALLPATHS,
        name,
    ]);
    shell.current_dir(&project.0).env("XDG_CACHE_HOME", project.0.path()).output().unwrap()
}

/// Standard error, of a run with 2 GB of addresses that must be refused.
fn refusal(name: &str, text: &str) -> String {
    let output = capped(2000, (name, text), "");
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn few_addresses_are_enough_to_start() {
    let deep = format!("int main(void) {{ return {}0; }}", "!".repeat(6000));
    let java = "class Main { public static void main(String[] args) {} }";
    // With 1.2 GB, the allocator's usual arena would fit, and nothing beside it.
    for (megabytes, file) in
        [(500, ("a.c", &*deep)), (1200, ("a.c", &deep)), (500, ("Main.java", java))]
    {
        let output = capped(megabytes, file, "");
        assert!(output.status.success(), "{output:?}");
    }
}

#[test]
fn running_out_of_addresses_is_a_memory_limit() {
    let source = "void *malloc(unsigned long), *last;
        int main(void) { for (void **p; p = malloc(1 << 16); last = p) for (int i = 0; i < 8192; i \
                  += 64) p[i] = last; }";
    let output =
        capped(300, ("a.c", source), &format!("--memory=9G --malloc-never-fails {ONLY_PATHS}"));
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        report.ends_with("UNKNOWN: the memory limit of 292.97 MiB was reached\n"),
        "{output:?}"
    );
}

#[test]
fn a_long_chain_is_refused_and_a_long_list_is_not() {
    let main = |body: String| format!("int main(void) {{ int x = 1; {body} }}");
    for link in ["!", "x + ", "x, ", "if (x) {} else ", "if (x) x++; else "] {
        let message = refusal(
            "chain.c",
            &main(link.repeat(if link.len() > 5 { 15_000 } else { 51_000 }) + "x;"),
        );
        assert!(
            message.contains("chain.c:1:") && message.contains("a chain of more than"),
            "{message}"
        );
    }
    let lists = format!(
        "static char table[] = {{ {} }}; {}",
        "1,".repeat(30_000),
        "if (0) {}".repeat(20_000)
    );
    assert_eq!(Project::with(&[("list.c", &main(lists))]).verify(&["list.c"]).last_line(), "SAFE");
}

#[test]
fn macros_and_includes_that_expand_without_end_are_refused() {
    let doubling =
        format!("#define TWICE(x) x x\nint n = {}1 +{} 1;", "TWICE(".repeat(60), ")".repeat(60));
    assert!(refusal("macro.c", &doubling).contains("macro.c: reading it takes more than"));
    let shallow =
        "#if __INCLUDE_LEVEL__ < 60\n#include \"twice.c\"\n#include \"twice.c\"\n#endif\n";
    assert!(refusal("twice.c", shallow).contains("included more than 10000 times"));
}

#[test]
fn a_message_quotes_only_the_start_of_a_long_line() {
    assert!(refusal("allpaths.toml", &format!("a = {}", "[".repeat(100_000))).len() < 5000);
}

#[test]
fn deep_recursion_needs_no_stack_of_the_verifier() {
    let source = "int depth(int n) { return n ? depth(n - 1) + 1 : 0; } int main(void) { return 1 \
                  / depth(200000); }";
    assert_eq!(
        Project::with(&[("deep.c", source)])
            .verify(&["deep.c", ONLY_PATHS, "--stack-size=64M"])
            .last_line(),
        "SAFE"
    );
}

#[test]
fn the_memory_of_javac_counts() {
    let project =
        Project::with(&[("Main.java", "class Main { public static void main(String[] args) {} }")]);
    let mut command = Command::new(ALLPATHS);
    command
        .args(["verify", "Main.java", "--memory=70M"])
        .current_dir(&project.0)
        .env("XDG_CACHE_HOME", project.0.path());
    let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(report.ends_with("UNKNOWN: the memory limit of 70.00 MiB was reached\n"), "{report}");
    let cached = std::fs::read_dir(project.0.path().join("allpaths/javac")).unwrap();
    assert!(
        cached.flatten().filter(|entry| entry.path().extension().is_none()).count() < 2,
        "both compilations ended"
    );
}

#[test]
fn closed_pipes_leave_the_exit_status() {
    let project = Project::with(&[("zero.c", "int main(void) { return *(int *)0; }")]);
    for (line, status) in [
        ("verify zero.c", 1),
        ("verify absent.c", 2),
        ("debug --all zero.c", 0),
        ("completions bash", 0),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = Command::new(ALLPATHS);
        command
            .args(line.split(' '))
            .current_dir(&project.0)
            .stdout(closed.try_clone().unwrap())
            .stderr(closed);
        assert_eq!(command.status().unwrap().code(), Some(status), "{line}");
    }
}
