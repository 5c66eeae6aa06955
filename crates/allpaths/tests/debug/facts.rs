//! What `print` says of an expression is what the program would compute.

use crate::answers_in;

/// Each pair is an expression, and the end of what is printed for it once `opening` has run.
fn check(file: &str, source: &str, options: &str, opening: &str, facts: &[(&str, &str)]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    let questions: String = facts.iter().map(|fact| format!("\nprint {}", fact.0)).collect();
    let all =
        answers_in(folder.path(), &format!("{file} {options}"), format!("{opening}{questions}"));
    for ((expression, expected), answer) in facts.iter().zip(&all[all.len() - facts.len()..]) {
        assert!(
            format!(" {}", answer.trim_end()).ends_with(&format!(" {expected}")),
            "{expression}: {answer}"
        );
    }
}

#[test]
fn c_promotes_converts_and_measures() {
    let source = "struct s { unsigned f : 3; int g : 3; unsigned all : 32; };
int f(int n) {
    struct s s = {1, -1, 1};
    char small[4] = {0};
    if (n < 1 || n > 3) return 0;
    int varying[n];
    unsigned long address = (unsigned long)(small + n);
    return 1;
}";
    let facts = [
        ("s.f - 8 < 0", "true"),
        ("s.g - 1", "-2"),
        ("s.all - 8 < 0", "false"),
        ("(1 ? -1 : 0u) > 0", "true"),
        ("n > 5 ? small[n + 9] : 7", "7"),
        ("sizeof varying", "from 4 to 12"),
        ("sizeof small", "4"),
        ("sizeof small[0]", "1"),
        ("sizeof 'a' + sizeof(n < 1)", "8"),
        ("address", "ptr:stack[0]:2+((long)$0)"),
        ("0.1L == 0.1", "is not a number that can be written here"),
        ("'€'", "cannot hold that character"),
    ];
    check("a.c", source, "--entry f", "break 8\ncontinue", &facts);
}

#[test]
fn java_compares_references_narrows_floats_and_finds_fields() {
    let source = "class A { static int own = 1, twin = 1; }
class B { static int twin = 2; }
class Main extends B {
    static int own = 3;
    public static void main(String[] args) {
        Integer zero = 0, a = 1000, b = 1000, none = null;
        double d = 300.5 + A.own - 1;
        own++;
    }
}";
    let facts = [
        ("zero == null", "false"),
        ("none == null", "true"),
        ("none == 0", "is null or another reference"),
        ("a == b", "false"),
        ("a == a", "true"),
        ("a == 1000 && a <= b", "true"),
        ("(byte)d", "44"),
        ("(int)(char)-d", "65236"),
        ("true ? 1 : 2.0", "1.0"),
        ("own", "3"),
        ("twin", "could be A.twin or B.twin"),
        ("B.twin", "2"),
    ];
    check("Main.java", source, "", "break 8\ncontinue", &facts);
}

#[test]
fn a_range_says_so_if_the_solver_gave_up() {
    // Only factoring tells whether it can be true.
    let source = "int f(unsigned a, unsigned b) {
    _Bool is_hit = (unsigned long)a * b == 9223372116311670949u;
    return is_hit;
}";
    let facts = [("is_hit", "true or false (perhaps narrower: the solver gave up)")];
    check("a.c", source, "--entry f", "break 3\ncontinue", &facts);
}

#[test]
fn no_change_of_a_watched_value_goes_untold() {
    let folder = tempfile::tempdir().unwrap();
    let source = "int large[1000], n;\nint main(void) {\n    n = 1;\n    return 0;\n}";
    std::fs::write(folder.path().join("a.c"), source).unwrap();
    let all = answers_in(folder.path(), "a.c", "watch large\nbreak 4\nwatch n\ncontinue");
    assert_eq!(all[1], "error: that is too large to watch: name a part of it\n");
    assert!(
        all[4].starts_with("Breakpoint 1, at a.c:4.\nBreakpoint 2, when n changes: was 0, is 1.\n"),
        "{}",
        all[4]
    );
}
