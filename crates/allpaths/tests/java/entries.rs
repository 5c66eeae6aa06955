//! What SAFE covers at the entry: any arguments, any constructor, and any calls before it.

use crate::{Project, SAFE, UNKNOWN, VIOLATION};

/// Bodies of `main`.
const MAINS: &[(&str, i32, &str)] = &[
    ("if (args.length != 2) return; System.out.println(args[0] + args[1]);", SAFE, ""),
    (
        "if (args.length > 5 && args[5].length() > 2 && !args[4].isEmpty()) args[5].charAt(2);",
        SAFE,
        "",
    ),
    ("for (String a : args) System.out.println(a);", SAFE, ""),
    (
        r#"for (int i = 0; i < args.length; i++) if (args[i].startsWith("--")) args[i].substring(2);"#,
        SAFE,
        "",
    ),
    (
        r#"boolean loud = false; String out = "-";
        for (int i = 0; i < args.length; i++) {
            if (args[i].equals("-v")) loud = true;
            else if (args[i].equals("-o") && i + 1 < args.length) out = args[++i];
            else { System.err.println("bad option " + args[i]); return; }
        }
        if (loud) System.out.println(out);"#,
        SAFE,
        "",
    ),
    (
        "long sum = 0; for (String a : args) try { sum += Integer.parseInt(a); } catch \
         (NumberFormatException e) {}",
        SAFE,
        "",
    ),
    ("if (args.length > 0) System.out.println(args[args.length - 1]);", SAFE, ""),
    (r#"System.out.println(String.join(" ", args));"#, SAFE, ""),
    ("System.out.println(Arrays.toString(args));", SAFE, ""),
    (r#"if (Arrays.asList(args).contains("-h")) System.out.println("usage");"#, SAFE, ""),
    (
        "if (args.length > 0) for (String a : Arrays.copyOfRange(args, 1, args.length)) \
         a.length();",
        SAFE,
        "",
    ),
    ("for (String a : args) if (new java.io.File(a).exists()) System.out.println(a);", SAFE, ""),
    (
        r#"for (String a : args) try (var in = new java.io.BufferedReader(new java.io.FileReader(a))) {
            for (String line; (line = in.readLine()) != null; ) System.out.println(line);
        } catch (java.io.IOException e) { System.err.println(a + ": " + e.getMessage()); }"#,
        SAFE,
        "",
    ),
    (
        "int n = 0; for (String a : args) n += a.isEmpty() ? 0 : 1; assert n <= args.length;",
        SAFE,
        "",
    ),
    ("if (args.length > 0) assert args[0].length() < 131072;", SAFE, ""),
    ("if (args.length > 0) assert args[0].length() < 70000;", VIOLATION, ""),
    ("assert args.length < 1000;", VIOLATION, "args.length = 1000"),
    (
        "int[] sizes = new int[10]; for (int i = 0; i < args.length; i++) sizes[i] = \
         args[i].length();",
        VIOLATION,
        "",
    ),
    (
        r#"for (int i = 0; i < args.length; i++) if (i > 3 && args[i].equals("-o")) args[i + 1].length();"#,
        VIOLATION,
        "-o",
    ),
    (r#"if (args.length > 6) assert !args.clone()[5].equals("x");"#, VIOLATION, "args[5]"),
    (
        "if (args.length > 4) { args[4] = null; for (String a : args) a.length(); }",
        VIOLATION,
        "NullPointer",
    ),
    (
        r#"if (args.length > 4) { String s = args[3]; for (String a : args) assert a != s || a == args[0]; }"#,
        VIOLATION,
        "",
    ),
];

/// Members of a class whose method `f` is the entry.
const CLASSES: &[(&str, i32, &str)] = &[
    // Arrays of objects
    (
        "static int f(String[] names) { int n = 0; for (String s : names) n |= s.length(); return \
         n; }",
        SAFE,
        "",
    ),
    (
        "static int f(int[][] m) { int s = 0; for (int[] row : m) for (int x : row) s += x; \
         return s; }",
        SAFE,
        "",
    ),
    ("static void f(int[][] m) { if (m.length > 4) m[4][0] = 1; }", VIOLATION, "m[4].length"),
    (
        "enum E { A, B } static void f(E[] all) { for (E e : all) assert e.ordinal() < 2; }",
        SAFE,
        "",
    ),
    ("record P(int x) {} static int f(P[] ps) { return ps.length > 9 ? ps[9].x() : 0; }", SAFE, ""),
    (
        "record P(int x) {} static void f(P[] ps) { if (ps.length > 5) assert ps[5].x() != 7; }",
        VIOLATION,
        "ps[5].x",
    ),
    (
        "record P(int x) {} static void f(P[] ps) { for (P p : ps) p.x(); }",
        UNKNOWN,
        "up to 8 of its elements",
    ),
    ("static int[] f(int[] a, int[] b) { return new int[a.length + b.length]; }", SAFE, ""),
    // Null, and other classes
    ("static int f(String s) { return s == null ? 0 : s.length(); }", SAFE, ""),
    (
        "static int f(String s) { if (s == null) System.err.println(); return s.length(); }",
        VIOLATION,
        "s == null",
    ),
    (
        "static int f(String s) { if (s == null) throw new IllegalArgumentException(); return \
         s.length(); }",
        SAFE,
        "",
    ),
    ("static int f(CharSequence s) { return ((String) s).length(); }", VIOLATION, "StringBuilder"),
    ("static int f(CharSequence s) { return s.length() > 0 ? s.charAt(0) : 0; }", SAFE, ""),
    (
        "static class A { int n() { return 1; } } static class B extends A { int n() { return 0; \
         } }
        static int f(A a) { return 1 / a.n(); }",
        VIOLATION,
        "new C.B()",
    ),
    // Constructors
    (
        "String s; C() {} C(String s) { this.s = s; } int f() { return s.length(); }",
        VIOLATION,
        "new C().f()",
    ),
    (
        "final int n; C() { this(1); } private C(int n) { this.n = n; } int f() { return 1 / n; }",
        SAFE,
        "",
    ),
    (
        "final int n; C() { n = 1; } C(List<C> l) { n = l.size(); } int f() { return 1 / n; }",
        VIOLATION,
        "new C(new ArrayList())",
    ),
    (
        "final int n; C() { n = 1; } C(List<C> l) { n = l.size(); } int f() { return n + 1; }",
        SAFE,
        "",
    ),
    (
        "final int n; private C(int n) { this.n = n; } int f() { return 1 / n; }",
        UNKNOWN,
        "cannot be made",
    ),
    // Earlier calls
    ("int n = 1; int f() { return 10 / n; }", SAFE, ""),
    (
        "private int n = 1; void set(int k) { n = k; } int f() { return 10 / n; }",
        VIOLATION,
        "c.set(0)",
    ),
    (
        "private int n = 1; void set(int k) { n = k; } int f() { return n == 0 ? 0 : 10 / n; }",
        SAFE,
        "",
    ),
    ("private int n; void set(int k) { n = k; } int f() { n = 2; return 10 / n; }", SAFE, ""),
    ("private int n; void set(int k) { n = k; } int f() { return 10 / n; }", VIOLATION, ""),
    ("public int n = 1; int f() { return 10 / n; }", VIOLATION, "c.n = 0"),
    (
        "static int made; final int id = ++made; void f() { assert id == 1; }",
        UNKNOWN,
        "changes by other code",
    ),
    (
        "private int n; C() { set(); } private void set() { n = 1; } int f() { return 1 / n; }",
        SAFE,
        "",
    ),
    (
        "private int n; C() { up(); } private void up() { n++; } Runnable r() { return this::up; \
         } void f() { assert n == 1; }",
        UNKNOWN,
        "",
    ),
    (
        "static class N { int v = 1; N() {} N(N o) { o.v = 0; } } final N n = new N(); N n() { return n; } int f() { \
         return 1 / n.v; }",
        UNKNOWN,
        "",
    ),
    (
        "static class K { int n; void set() { n = 0; } } int n = 1; int f() { return 1 / n; }",
        SAFE,
        "",
    ),
    ("static int calls; static void f() { assert ++calls < 3; }", VIOLATION, "C.f()  3 times"),
    (
        "static class K { int n = 1; void set() { n = 0; } } static int f() { return 1 / new \
         K().n; }",
        SAFE,
        "",
    ),
    (
        "static class K { int n = 1; void set() { n = 0; } } static final K k = new K(); static \
         int f() { return 1 / k.n; }",
        UNKNOWN,
        "",
    ),
    (
        "private final int[] a = {1}; void set() { a[0] = 0; } int f() { return 1 / a[0]; }",
        VIOLATION,
        "c.set()",
    ),
    (
        "private final int[] a = {1}; int[] all() { return a; } int f() { return 1 / a[0]; }",
        UNKNOWN,
        "changes by other code",
    ),
    (
        "private final int[] a = {1}; void set() { a[0] = 0; } int f() { return a[0] + a.length; }",
        SAFE,
        "",
    ),
    (
        "static final int[] T = {1, 2}; static int f(int i) { int s = 0; for (int t : T) s += 9 / \
         t; return s / T[i & 1]; }",
        SAFE,
        "",
    ),
    (
        r#"static final Map<String, Integer> M = new HashMap<>(); static { M.put("a", 1); }
        static int f() { return 1 / M.get("a"); }"#,
        SAFE,
        "",
    ),
    (
        r#"public static final List<String> L = List.of("a", "b"); static int f() { return L.get(1).length(); }"#,
        SAFE,
        "",
    ),
    (
        "final List<C> l = new ArrayList<>(); void add() { l.add(this); } void f() { assert \
         l.size() < 2; }",
        VIOLATION,
        "c.add()  2 times",
    ),
    ("private List<C> l; void set(List<C> k) { l = k; } List<C> f() { return l; }", SAFE, ""),
    (
        r#"private String s = "a"; void set(String t) { s = t; } int f() { return s == null ? 0 : s.length(); }"#,
        SAFE,
        "",
    ),
    (
        r#"private String s = "a"; void set(String t) { s = t; } void f() { assert s != "b"; }"#,
        UNKNOWN,
        "made in other ways",
    ),
    (
        "enum E { A, B } static int f(E e) { switch (e) { case A: return 1; default: return \
         E.values().length; } }",
        SAFE,
        "",
    ),
];

/// Each case is a class of one file, so that javac runs once.
pub fn project_of(cases: &[(&str, i32, &str)], members: impl Fn(&str) -> String) -> Project {
    let class = |(index, case): (usize, &(&str, i32, &str))| {
        format!("package p{index}; import java.util.*; class C {{ {} }}", members(case.0))
    };
    let project = Project::new(&[]);
    cases
        .iter()
        .enumerate()
        .for_each(|case| project.write(&format!("p{}/C.java", case.0), class(case)));
    project
}

pub fn check(cases: &[(&str, i32, &str)], entry: &str, members: impl Fn(&str) -> String) {
    let project = project_of(cases, members);
    for (index, (_, status, phrase)) in cases.iter().enumerate() {
        project.verify(&format!(". --entry p{index}.C.{entry} --timeout 600"), *status, &[phrase]);
    }
}

#[test]
fn main_gets_any_number_of_arguments() {
    check(MAINS, "main", |body| format!("public static void main(String[] args) {{ {body} }}"));
}

#[test]
fn a_method_is_safe_only_for_all_that_its_callers_can_do() {
    check(CLASSES, "f", str::to_owned);
}
