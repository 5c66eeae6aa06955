//! A database of a whole project, with its tests and tools: which files make up the program.

use crate::{Outcome, databases::build};

const LIBRARY: [(&str, &str); 2] = [
    ("lib/ratio.c", "int scale(void);\nint ratio(int x) { return x / scale(); }"),
    ("lib/scale.c", "int scale(void) { return 2; }"),
];
const HARNESS: (&str, &str) = ("h.c", "int ratio(int);\nint main(void) { return ratio(4); }");
/// It has a `main` and a `scale` of its own.
const TEST: (&str, &str) =
    ("test.c", "int scale(void) { return 0; }\nint ratio(int);\nint main(void) { ratio(1); }");
const TOOL: (&str, &str) =
    ("tool.c", "int parse(int x) { return 6 / x; }\nint main(void) { return parse(1); }");

/// The library and these files are in the database. `h.c` is not.
fn project(files: &[(&str, &str)], arguments: &[&str]) -> Outcome {
    let files = [&LIBRARY[..], files].concat();
    let listed = files.iter().filter(|file| file.0.ends_with(".c") && file.0 != "h.c");
    let commands = Vec::from_iter(listed.map(|file| format!("cc -c {}", file.0)));
    build(&Vec::from_iter(commands.iter().map(String::as_str)), &files, arguments)
}

#[test]
fn other_programs_are_left_out() {
    project(&[TEST, TOOL, HARNESS], &["h.c"])
        .is(0, "The program is ratio.c, scale.c, h.c, and no other file of the database.");
    project(&[TEST, TOOL], &["--entry=ratio"]).is(0, "SAFE");
    project(&[TEST, TOOL], &["tool.c"]).is(0, "The program is tool.c,");
    project(&[TEST, TOOL], &["test.c"]).is(1, "division-by-zero");
    project(&[TEST, TOOL], &[]).is(2, "`main` is defined in ./test.c, ./tool.c: name the right");
}

#[test]
fn a_harness_may_call_into_a_program() {
    let harness = ("h.c", "int parse(int);\nint main(void) { return parse(0); }");
    project(&[TEST, TOOL, harness], &["h.c"]).is(1, "division-by-zero at ./tool.c:1");
}

#[test]
fn another_programs_mock_of_the_c_library_is_not_used() {
    let mock = ("mock.c", "int atoi(const char *s) { return 1; }\nint main(void) {}");
    let harness = ("h.c", "#include <stdlib.h>\nint main(void) { return 1 / atoi(\"0\"); }");
    project(&[mock, harness], &["h.c"]).is(1, "division-by-zero");
}

#[test]
fn the_harness_wins_also_within_a_file() {
    let both = ("both.c", "int inner(void) { return 1; }\nint outer(void) { return 1 / inner(); }");
    let harness =
        ("h.c", "int inner(void) { return 0; }\nint outer(void);\nint main() { outer(); }");
    for arguments in [&["h.c"][..], &["h.c", "--all-functions", "--no-cache"]] {
        project(&[both, TEST, harness], arguments)
            .is(1, "division-by-zero at ./both.c:2")
            .is(1, "The harness replaces `inner` of both.c");
    }
}

#[test]
fn a_choice_is_asked_for_only_where_it_matters() {
    let other = ("other.c", "int scale(void) { return 0; }");
    project(&[other, HARNESS], &["h.c"]).is(2, "`scale` is defined in ./lib/scale.c, ./other.c:");
    project(&[other, HARNESS], &["h.c", "lib/scale.c"]).is(0, "SAFE");
    project(&[other, HARNESS], &["h.c", "other.c"]).is(1, "division-by-zero");
    project(&[other, HARNESS], &["h.c", "--only-commands=lib/"]).is(0, "SAFE");

    let two =
        ("two.c", "int scale(void);\nint one(void) { return 1; }\nint two() { return scale(); }");
    let calling = |name| format!("int one(void), two(void);\nint main() {{ return {name}(); }}");
    project(&[other, two, ("h.c", &calling("one"))], &["h.c"]).is(0, "SAFE");
    project(&[other, two, ("h.c", &calling("two"))], &["h.c"]).is(2, "`scale` is defined in");
}

#[test]
fn what_no_call_names_is_linked_too() {
    let needs = |library: &str, harness: &str| {
        let harness = format!("{harness} }}");
        project(&[("x.c", library), TEST, ("h.c", &harness)], &["h.c"]).is(1, "division-by-zero");
    };
    needs(
        "extern int n; __attribute__((constructor)) static void clear(void) { n = 0; }",
        "int n = 1; int main(void) { return 1 / n;",
    );
    needs(
        "int hook(void) { return 0; }",
        "__attribute__((weak)) int hook(void) { return 1; } int main(void) { return 1 / hook();",
    );
    needs(
        "int zero(void) { return 0; }",
        "int zero(void), (*table[])(void) = { zero }; int main(void) { return 1 / table[0]();",
    );
    needs(
        "void end(int *n) { *n = 1 / *n; }",
        "void end(int *); int main(void) { __attribute__((cleanup(end))) int n = 0;",
    );
    needs(
        "int zero(void) { return 0; }",
        "#define BOTH int unused(void) { return 0; } int zero(void), (*f)(void) = zero;\n\
         BOTH int main(void) { return 1 / f();",
    );
}

#[test]
fn a_file_that_cannot_be_read_matters_only_if_it_may_be_needed() {
    let broken = |text| [("broken.c", text), HARNESS];
    project(&broken("#include <gone.h>\nint main(void) {\n  scale();\n}"), &["h.c"])
        .is(0, "The program needs nothing from broken.c, which cannot be read.");
    project(&broken("#include <gone.h>\nint scale(void) { return 0; }"), &["h.c"]).is(2, "gone.h");
    project(&broken("#include <gone.h>\n__attribute__((constructor)) void f() {}"), &["h.c"])
        .is(2, "gone.h");
    let files = [LIBRARY[0], LIBRARY[1], TOOL, HARNESS];
    let commands = ["cc -ffast-math tool.c", "cc lib/ratio.c", "cc lib/scale.c"];
    build(&commands, &files, &["h.c"]).is(0, "needs nothing from tool.c");
}

#[test]
fn a_file_may_be_compiled_for_a_library_and_for_its_own_test() {
    let source = "int f(void) { return N; }\n#if !N\nint main(void) {}\n#endif";
    let files = [("a.c", source), ("h.c", "int f(void);\nint main(void) { return 1 / f(); }")];
    build(&["cc -DN=0 a.c", "cc -DN=1 a.c"], &files, &["h.c"]).is(0, "SAFE");
    build(&["cc -DN=2 a.c", "cc -DN=1 a.c"], &files, &["h.c"]).is(2, "compiled twice");
}

#[test]
fn a_harness_is_compiled_as_the_files_that_it_needs() {
    let files = [
        ("other.c", "int other;"),
        ("lib/a.h", "int size(void);"),
        ("lib/a.c", "int size(void) { return SIZE; }"),
        ("h.c", "#include \"a.h\"\nint main(void) { return 1 / (size() == SIZE); }"),
    ];
    build(&["cc -DSIZE=1 other.c", "cc -DSIZE=2 lib/a.c"], &files, &["h.c"]).is(0, "SAFE");
}

#[test]
fn all_functions_takes_the_library_or_the_files_that_are_named() {
    let all = ["--all-functions", "--no-cache"];
    project(&[TEST, TOOL], &all).is(0, "2 of 2");
    project(&[TEST, TOOL], &[&all[..], &["lib/ratio.c"]].concat()).is(0, "1 of 1");
}

#[test]
fn each_program_of_cmake_keeps_its_own_helpers() {
    let main = "int level(void);\nint main(void) { return 1 / level(); }";
    let files = [
        ("a/main.c", main),
        ("a/util.c", "int level(void) { return 1; }"),
        ("b/main.c", main),
        ("b/util.c", "int level(void) { return 0; }"),
        ("b/hook.c", "int *p; __attribute__((destructor)) void end(void) { *p = 0; }"),
        ("lib.c", "int twice(short x) { return 2 * x; }"),
    ];
    let commands = files.map(|(file, _)| {
        let product = file.split(['/', '.']).next().unwrap();
        format!("cc -o CMakeFiles/{product}.dir/{file}.o -c {file}")
    });
    let run = |arguments| build(&commands.each_ref().map(String::as_str), &files, arguments);
    run(&["a/main.c"]).is(0, "SAFE");
    run(&["b/main.c"]).is(1, "division-by-zero");
    run(&["--entry=twice"]).is(0, "The program is lib.c,");
    run(&["--all-functions", "--no-cache"]).is(0, "1 of 1");
}

#[test]
fn the_only_program_overrides_what_is_weak_in_its_library() {
    let files = [
        ("lib.c", "__attribute__((weak)) int hook() { return 1; }\nint f() { return 1 / hook(); }"),
        ("app.c", "int hook(void) { return 0; }\nint main(void) {}"),
    ];
    build(&["cc lib.c", "cc app.c"], &files, &["--entry=f"]).is(1, "division-by-zero");
}
