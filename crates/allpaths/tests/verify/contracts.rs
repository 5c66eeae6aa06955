//! Verification one function at a time. What contracts mean is tested by `programs/contracts/`.

use crate::{Answer, Project};
use std::{fs, path::Path, process::Command};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

impl Project {
    /// With a cache of its own.
    fn allpaths(&self, arguments: &[&str]) -> Answer {
        let mut command = Command::new(env!("CARGO_BIN_EXE_allpaths"));
        command.current_dir(&self.0).env("XDG_CACHE_HOME", self.0.path().join(".cache"));
        let output = command.args(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Answer { status: output.status.code().expect("it was not killed"), stdout, stderr }
    }

    /// Gives the file's earlier text.
    fn edit(&self, name: &str, old: &str, new: &str) -> String {
        let text = self.read(name);
        assert_eq!(text.matches(old).count(), 1, "{old}");
        self.write(name, text.replace(old, new).as_bytes());
        text
    }

    /// Each function that was not in the cache, with `safe` or the kind of its violation.
    fn verified(&self, input: &str) -> Vec<String> {
        let report = self.allpaths(&["verify", "--json", input]).json();
        let fresh = report["functions"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|function| function["cached"] == false);
        let result = |function: &serde_json::Value| {
            let report = &function["report"];
            let result = report["violations"][0]["kind"].as_str().or(report["verdict"].as_str());
            format!("{} {}", function["name"].as_str().unwrap(), result.unwrap())
        };
        fresh.map(result).collect()
    }
}

#[test]
fn the_library_is_safe_and_each_seeded_fault_is_caught_where_it_is() {
    let project = Project::with(&[]);
    for entry in
        fs::read_dir(Path::new(ROOT).join("examples/collections")).unwrap().map(Result::unwrap)
    {
        project.write(entry.file_name().to_str().unwrap(), &fs::read(entry.path()).unwrap());
    }
    let first = project.verified(".");
    assert!(first.len() == 22 && first.iter().all(|result| result.ends_with(" safe")), "{first:?}");
    let faults = [
        ("vector.c", "capacity * sizeof *items", "capacity", "vector_reserve contract"),
        ("vector.c", "v, v->length + 1", "v, v->length", "vector_push out-of-bounds"),
        ("vector.c", "    free(v->items);\n", "", "vector_release contract"),
        ("vector.c", "index < v->length;", "index <= v->length;", "vector_find"),
        ("text.c", "t->bytes, t->length + 1", "t->bytes, t->length", "text_reserve contract"),
        (
            "text.c",
            "    free(t->bytes);\n    t->bytes =",
            "    free(bytes);\n    t->bytes =",
            "text_reserve contract",
        ),
        (
            "text.c",
            "    if (t->bytes == NULL)\n        return false;\n",
            "",
            "text_init null-deref",
        ),
        ("table.c", "slot + 1 == t->capacity ?", "slot == t->capacity ?", "table_slot contract"),
        ("table.c", "calloc(capacity, ", "malloc(capacity * ", "table_init contract"),
        ("table.c", "slot == t->capacity || t->entries", "t->entries", "table_get out-of-bounds"),
    ];
    for (file, old, new, expected) in faults {
        let original = project.edit(file, old, new);
        let found = project.verified(".");
        let is_caught = |only: &String| {
            only.starts_with(expected) && !only.ends_with("safe") && !only.ends_with("unknown")
        };
        assert!(matches!(&found[..], [only] if is_caught(only)), "{expected}: {found:?}");
        project.write(file, original.as_bytes());
    }
}

const CHAIN: &str = "
#define LIMIT 10
static int calls;
static const int steps[] = { 1 };
static int helper(int x) { return x + steps[0]; }
int leaf(int x) /*~ [ setup: x = [0?LIMIT]; return [0?20]; ] */ { return x; }
int caller(void) /*~ [ return [0?30]; ] */ { return helper(leaf(5)); }
int top(void) /*~ [ ] */ { return 100 / (31 - caller()); }
";

#[test]
fn an_edit_verifies_again_just_what_it_bears_on() {
    let all = &["leaf safe", "caller safe", "top safe"][..];
    let edits = [
        ("int leaf", "// Only lines move.\n\nint leaf", &[][..]),
        ("{ return x; }", "{ return x + 1; }", &["leaf safe"]),
        ("{ return x; }", "{ return x - 1; }", &["leaf contract"]),
        ("[0?20]", "[0?40]", &["leaf safe", "caller contract"]),
        ("LIMIT 10", "LIMIT 5", &["leaf safe", "caller contract"]),
        ("x + steps[0]", "x - steps[0]", &["caller contract"]),
        ("{ 1 }", "{ 20 }", &["leaf safe", "caller contract", "top safe"]),
        // No caller may now pass a pointer to `calls`.
        ("{ return x; }", "{ return calls ? x : 0; }", all),
    ];
    let project = Project::with(&[("a.c", CHAIN)]);
    assert_eq!(project.verified("a.c"), all);
    for (old, new, expected) in edits {
        let original = project.edit("a.c", old, new);
        assert_eq!(project.verified("a.c"), expected, "{new}");
        project.write("a.c", original.as_bytes());
    }
    for options in [&["--no-cache"][..], &["--data-model", "ILP32"], &["--malloc-never-fails"]] {
        assert!(
            !project.allpaths(&[&["verify", "a.c"], options].concat()).stdout.contains("cached"),
            "{options:?}"
        );
    }
    for entry in fs::read_dir(project.0.path().join(".cache/allpaths/functions")).unwrap() {
        fs::write(entry.unwrap().path(), "{\"version\": 1, \"sa").unwrap();
    }
    assert_eq!(project.verified("a.c"), all);
}

#[test]
fn a_body_that_is_reached_under_another_name_is_not_taken_from_the_cache() {
    let source = "int real(void) { return 1; }\nint other(void) __attribute__((alias(\"real\")));
        int f(void) /*~ [ ] */ { return 1 / other(); }";
    let project = Project::with(&[("a.c", source)]);
    assert_eq!(project.verified("a.c"), ["f safe"]);
    project.edit("a.c", "return 1; }", "return 0; }");
    assert_eq!(project.verified("a.c"), ["f division-by-zero"]);
}

#[test]
fn a_body_that_is_declared_under_another_name_is_not_taken_from_the_cache() {
    let callers = [
        "int other(int) __asm__(\"toascii\"); int f(int x) /*~ [ ] */ { return 1 / other(x); }",
        "int f(int x) /*~ [ ] */ { int other(int) __asm__(\"toascii\"); return 1 / other(x); }",
        "int f(char *s) /*~ [ ] */ { return 1 / __builtin_strlen(s); }",
    ];
    let callees = "#define RESULT 1
        int toascii(int x) { return RESULT; }
        unsigned long strlen(const char *s) { return RESULT; }";
    for caller in callers {
        let project = Project::with(&[("a.c", &format!("{callees}\n{caller}"))]);
        assert_eq!(project.verified("a.c"), ["f safe"]);
        project.edit("a.c", "RESULT 1", "RESULT 0");
        assert_eq!(project.verified("a.c"), ["f division-by-zero"], "{caller}");
    }
}

#[test]
fn a_count_of_elements_that_becomes_one_of_bytes_is_not_taken_from_the_cache() {
    let source = "#include <stdlib.h>\n#define TWO 2\nvoid f(void) { int *p = malloc(2); p[1] = \
                  0; free(p); }";
    let project = Project::with(&[("a.x", source)]);
    assert_eq!(project.verified("a.x"), ["f safe"]);
    project.edit("a.x", "malloc(2)", "malloc(TWO)");
    assert_eq!(project.verified("a.x"), ["f out-of-bounds"]);
}

#[test]
fn a_broken_contract_says_what_differs_and_when() {
    let source = "#include <stdlib.h>\nvoid *f(int x) ~ [ return NULL; ] {\n    if (x)\n        \
                  return malloc(1);\n    return NULL;\n}\n";
    let answer = Project::with(&[("a.x", source)]).allpaths(&["verify", "a.x"]);
    let said = "a.x:4: contract: `f` breaks its contract: it returns a block that the abstract \
                does not mention when x != 0";
    assert!(answer.stdout.contains(said) && answer.stdout.contains("  x = "), "{}", answer.stdout);
    assert_eq!((answer.status, answer.last_line()), (1, "VIOLATION: contract at a.x:4"));
}

#[test]
fn an_invariant_that_is_only_too_weak_is_called_so() {
    let source = "int f(void) /*~ [ ] */ {\n int i, j = 1;\n for (i = 0; i < 3; i++) /*~ [ i = \
                  [0?4]; ] */ j = i + 1;\n return 1 / j;\n}";
    let project = Project::with(&[("a.c", source)]);
    let weak = project.allpaths(&["verify", "a.c"]);
    assert!(
        weak.stdout.contains(
            "division by zero. No concrete run shows this: a loop's invariant is too weak"
        )
    );
    assert_eq!(weak.last_line(), "VIOLATION: contract at a.c:4");
    project.edit("a.c", "j = i + 1", "j = i - 2");
    assert_eq!(
        project.allpaths(&["verify", "a.c"]).last_line(),
        "VIOLATION: division-by-zero at a.c:4"
    );
}

#[test]
fn a_bad_annotation_is_an_error() {
    let cases = [
        ("a.x", "int f(int x) ~ [ return x; { return x; }", "a.x:1:14: a malformed annotation"),
        ("a.x", "int f(int x) ~ [\n return y; ] { return x; }", "a.x:2:9: "),
        ("a.x", "void f(void) ~ [ .grow(1); ] { }", "there is no `.grow`"),
        ("a.x", "int x ~ [ ];", "only a function can have a contract"),
        ("a.x", "axiom int f(void) { return 0; }", "an axiom has no body"),
        (
            "a.x",
            "int f(void) ~ [ return 1; ];\nint f(void) ~ [ return 2; ] { return 2; }",
            "a.x:2:13: the contract of `f` disagrees",
        ),
        (
            "a.x",
            "int f(int a, int b) ~ [ return a; ];\nint f(int b, int a) ~ [ return a; ] { return \
             a; }",
            "disagrees",
        ),
        ("a.x", "int f() ~ [ ];\nint f(int x) { return x; }", "has other parameters"),
        (
            "a.x",
            "int f(int x) ~ [ setup: x = [5?5]; ] { return 1 / 0; }",
            "a.x:1: nothing satisfies the setup of `f`",
        ),
        (
            "a.c",
            "int f(int x) /*~ [ setup: { x > 1; x < 1; } ] */ { return 0; }",
            "nothing satisfies the setup",
        ),
        (
            "a.c",
            "int f(int x) /*~ setup: x > 1; */ { return 0; }",
            "a.c:1:14: a malformed annotation",
        ),
        (
            "a.c",
            "int main(void) { int x = 0; /*~ [ 1; ] x = 1; */ return 1 / x; }",
            "a malformed annotation",
        ),
        (
            "a.c",
            "int main(void) { int x = 0; if (x) /*~ [ 1; ] */ x = 1; return 1 / x; }",
            "cannot be all of a branch",
        ),
        ("a.c", "int main(void) { /*~ [ return 0; ] */ }", "cannot hold a jump"),
        ("a.c", "int f(void) /*~ [ ] */;", "there is nothing to verify"),
    ];
    for (name, source, message) in cases {
        let answer = Project::with(&[(name, source)]).allpaths(&["verify", name]);
        assert!(
            answer.status == 2 && answer.stderr.contains(message),
            "{source}: {}{}",
            answer.stdout,
            answer.stderr
        );
    }
}

#[test]
fn contracts_in_a_header_join_files() {
    let project = Project::with(&[
        (
            "my lib/half.h",
            "\u{feff}int half(int x) /*~ [\r\n setup: x >= 0;\r\n return [0?x / 2 + 1];\r\n] \
             */;\r\n",
        ),
        (
            "half.c",
            "#include \"half.h\"\nint half(int x) { return x / 2; }\nint unused(int x) { return 1 \
             / x; }",
        ),
        ("main.c", "#include \"half.h\"\nint main(void) { return 1 / (3 - half(4)); }"),
        ("other.c", "int half(int x) /*~ [ return 0; ] */;"),
    ]);
    let verify =
        |arguments: &[&str]| project.allpaths(&[&["verify", "-I", "my lib"], arguments].concat());
    let (both, alone) = (verify(&["half.c", "main.c"]), verify(&["main.c"]));
    assert!(
        both.status == 0 && both.stdout.contains("no verified caller is not used: unused."),
        "{}",
        both.stdout
    );
    assert!(
        alone.status == 0
            && alone.stdout.contains("`half` keeps its contract: it has no body among the inputs.")
    );
    assert!(
        verify(&["half.c", "main.c", "--entry", "main"]).stdout.contains("it is not verified here")
    );
    assert!(
        verify(&["half.c", "other.c"])
            .stderr
            .contains("other.c:1: the contract of `half` disagrees with the one at")
    );
    assert_eq!(
        verify(&["half.c", "--all-functions"]).last_line(),
        "VIOLATION: division-by-zero at half.c:3"
    );
    assert!(verify(&["half.c", "main.c", "--ignore-contracts"]).stdout.contains("at loop heads"));
    assert!(verify(&["half.c", "--shard", "1/2"]).stderr.contains("need one whole program"));
}

#[test]
fn all_functions_has_a_row_for_each_public_one() {
    let source = "static int total;\nstatic int hidden(int x) { return 1 / x; }\nint inverse(int \
                  x) { return hidden(x); }
        int first(const char *s) { return s[0]; }\nvoid bump(int by) { total += by; }";
    let answer = Project::with(&[("a.c", source)]).allpaths(&["verify", "--all-functions", "a.c"]);
    let table = "inverse  VIOLATION: division-by-zero at a.c:2
first    SAFE
    Assumed: Arguments do not overlap, and are not null unless the code tests for that.
    Assumed: `s` is a string.
bump     VIOLATION: overflow at a.c:5
Safe functions: 1 of 3, ";
    assert!(answer.status == 1 && answer.stdout.contains(table), "{}", answer.stdout);
}

#[test]
fn all_functions_takes_the_public_methods_of_a_class() {
    let source = "public class Lib { public int at(int[] a) { return a[0]; } public int at() { \
                  return 0; }
        public static int size(String s) { return s.length(); } private void hidden() { throw new \
                  Error(); } }";
    let project = Project::with(&[("Lib.java", source)]);
    let report = project.verify(&["--all-functions", "--json", "Lib.java"]).json();
    let rows = report["functions"].as_array().unwrap().iter();
    let rows: Vec<_> = rows
        .map(|row| [&row["name"], &row["report"]["verdict"]].map(|it| it.as_str().unwrap()))
        .collect();
    assert_eq!(rows, [["Lib.at([I)I", "violation"], ["Lib.at()I", "safe"], ["Lib.size", "safe"]]);
    assert!(
        report["functions"][2]["report"]["assumptions"].to_string().contains("`s` is not null")
    );
}

#[test]
fn a_hard_function_leaves_time_for_the_others() {
    let source = "int hard(unsigned long n) { for (int i = 0; n != 1; i++) n = n & 1 ? 3 * n + 1 \
                  : n / 2 + (n == 0); return 0; }
        int easy(void) { return 0; }";
    let answer = Project::with(&[("a.c", source)]).allpaths(&[
        "verify",
        "--all-functions",
        "--jobs=1",
        "--timeout=3",
        "a.c",
    ]);
    assert!(
        answer.stdout.contains("easy  SAFE") && answer.last_line().starts_with("UNKNOWN: hard: "),
        "{}",
        answer.stdout
    );
}

#[test]
fn a_stripped_file_is_c_with_the_same_lines_and_meaning() {
    let source = "#include <stdlib.h>\naxiom int rand(void);\nint *pair(void) ~ [\n return \
                  .malloc(2);\n] {
    if (rand()) ~ [ 1; ]\n    return malloc(2); /* ~ [ kept ] */\n}\n";
    let plain = "#include <stdlib.h>\nint rand(void);\nint *pair(void)\n\n {
    if (rand()) ;\n    return malloc(2 * sizeof(int)); /* ~ [ kept ] */\n}\n";
    let project = Project::with(&[("a.x", source)]);
    assert_eq!(project.allpaths(&["strip", "a.x"]).stdout, plain);
    assert_eq!(project.allpaths(&["verify", "a.x"]).last_line(), "SAFE");
}

#[test]
fn the_debugger_goes_through_each_phase() {
    let project = Project::with(&[(
        "a.x",
        "int f(int x) ~ [ setup: x = [0?9]; return x + 1; ] { return ++x; }",
    )]);
    let shown = project.allpaths(&["debug", "--all", "a.x"]).stdout;
    let mut phases: Vec<_> =
        shown.lines().filter_map(|line| line.strip_prefix("phase:  ")).collect();
    phases.dedup();
    assert_eq!(phases, ["SETUP", "ABSTRACT", "ACTUAL"]);
}

/// A block of C is a file if its first line names one, and a `diff` block edits that file. Each
/// line of a `console` block but `...` is in the command's output.
#[test]
fn the_tutorial_is_true() {
    let (page, project) = (
        fs::read_to_string(Path::new(ROOT).join("docs/contracts-tutorial.md")).unwrap(),
        Project::with(&[]),
    );
    let (mut file, mut last) = ("", String::new());
    for (kind, block) in
        page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        let (first, rest) = block.split_once('\n').unwrap();
        match kind {
            "c" => {
                file = first.trim_start_matches("// ");
                project.write(file, block.as_bytes());
            }
            "diff" => {
                for hunk in block.split("@@\n") {
                    let without = |sign| {
                        String::from_iter(
                            hunk.split_inclusive('\n')
                                .filter(|it| !it.starts_with(sign))
                                .map(|it| &it[1..]),
                        )
                    };
                    project.edit(file, &without('+'), &without('-'));
                }
            }
            _ => {
                last = project.allpaths(&Vec::from_iter(first.split(' ').skip(2))).stdout;
                let mut lines = last.lines();
                for expected in rest.lines().filter(|line| *line != "...") {
                    assert!(
                        lines.any(|line| line == expected),
                        "`{first}` does not print `{expected}`:\n{last}"
                    );
                }
            }
        }
    }
    assert!(last.ends_with("\nSAFE\n"));
}
