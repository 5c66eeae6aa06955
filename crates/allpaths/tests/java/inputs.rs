//! Sources, class files and jars, the entry method, and what is said when one of them is wrong.

use crate::{Project, REFUSED, SAFE, UNKNOWN, VIOLATION};
use std::fs;

const APP: &str = "package app;
public class App {
    static class Nested { static int half(int n) { return lib.Halves.of(n); } }
    public static void main(String[] args) { assert Nested.half(8) == 4; }
    static int divide(int top, int bottom) { return top / bottom; }
    static void twice(int n) {}
    static void twice(long n) { assert n != 5; }
}";
const HALVES: &str =
    "package lib; public class Halves { public static int of(int n) { return n / 2; } }";

fn compiled() -> Project {
    let project = Project::new(&[("App.java", APP), ("Halves.java", HALVES)]);
    project.run_tool("javac", "-g --release 8 -d out App.java Halves.java");
    fs::create_dir(project.path("library")).unwrap();
    fs::rename(project.path("out/lib"), project.path("library/lib")).unwrap();
    project
}

#[test]
fn class_files_and_jars_are_found_as_java_finds_them() {
    let project = compiled();
    fs::create_dir(project.path("jars")).unwrap();
    project.run_tool("jar", "cf jars/lib.jar -C library .");
    project.run_tool("jar", "cf app.jar -C out .");
    project.verify("out/app/App.class --classpath library", SAFE, &[]);
    project.verify("app.jar --classpath jars/*", SAFE, &[]);
    project.verify("App.java --classpath jars/lib.jar", SAFE, &[]);
    project.verify(
        "out",
        UNKNOWN,
        &["the class lib.Halves is missing, and app.App$Nested needs it"],
    );
    project.verify(
        "out --entry App.divide",
        VIOLATION,
        &["ArithmeticException", "bottom", "App.java:5"],
    );
}

#[test]
fn a_bad_class_file_is_refused() {
    let project = compiled();
    let whole = fs::read(project.path("out/app/App.class")).unwrap();
    for length in (0..whole.len()).step_by(whole.len() / 12) {
        project.write("Cut.class", &whole[..length]);
        project.verify("Cut.class", REFUSED, &["Cut.class", "malformed"]);
    }
    project.write("library/lib/Halves.class", [&whole[..7], &[70], &whole[8..]].concat());
    project.verify("library", REFUSED, &["Halves.class", "Java 26"]);
    project.verify("out --classpath library", REFUSED, &["Halves.class", "Java 26"]);
    project.write("bad.jar", &whole);
    project.verify("bad.jar", REFUSED, &["bad.jar", "not a jar"]);
}

#[test]
fn an_entry_of_the_class_path_that_java_passes_over_is_named() {
    let project = compiled();
    project.write("empty.jar", "");
    let phrases = ["holds no classes (absent.jar", "holds no classes (empty.jar", "absent/"];
    project.verify("out --classpath absent.jar:empty.jar:absent/*:library", SAFE, &phrases);
    fs::create_dir(project.path("jars")).unwrap();
    project.run_tool("jar", "cf jars/LIB.JAR -C library .");
    project.verify("out --classpath jars/*", SAFE, &[]);
    project.verify("out jars/LIB.JAR", SAFE, &[]);
    fs::rename(project.path("library/lib"), project.path("lib")).unwrap();
    project.verify("out --classpath absent.jar:", SAFE, &[]);
}

#[test]
fn a_manifest_gives_the_main_class_the_class_path_and_the_release() {
    let project = compiled();
    project
        .write("Main.java", "class Main { public static void main(String[] a) { assert false; } }");
    project.write("wrong/Halves.java", HALVES.replace("n / 2", "n / 3"));
    project.run_tool("javac", "--release 8 -d out Main.java");
    project.run_tool("javac", "--release 8 -d wrong wrong/Halves.java");
    project.write("manifest", "Main-Class: app.App\nClass-Path: absent.jar lib.jar\n");
    project.run_tool("jar", "cfm app.jar manifest -C out .");
    let with_library = |arguments: &str, status| {
        project.run_tool("jar", &format!("cf lib.jar {arguments}"));
        project.verify("app.jar", status, &[]);
    };
    with_library("-C library lib", SAFE);
    with_library("-C library lib --release 11 -C wrong lib", VIOLATION);
    // No supported JDK reads the classes for this release, and none reads any without the header.
    project.write(
        "future/META-INF/versions/99/lib/Halves.class",
        fs::read(project.path("wrong/lib/Halves.class")).unwrap(),
    );
    project.write("multi", "Multi-Release: true\n");
    project.run_tool("jar", "cfm lib.jar multi -C library lib -C future META-INF");
    project.verify("app.jar", SAFE, &[]);
    fs::rename(
        project.path("future/META-INF/versions/99"),
        project.path("future/META-INF/versions/11"),
    )
    .unwrap();
    project.run_tool("jar", "cfM lib.jar -C library lib -C future META-INF");
    project.verify("app.jar", SAFE, &[]);
    project.verify("app.jar Main.java", VIOLATION, &["Main.java:1"]);
}

#[test]
fn a_class_that_two_inputs_define_is_named() {
    let project = compiled();
    project.write("wrong/Halves.java", HALVES.replace("n / 2", "n / 3"));
    project.run_tool("javac", "-d wrong wrong/Halves.java");
    project.run_tool("jar", "cf good.jar -C library lib");
    project.run_tool("jar", "cf bad.jar -C wrong lib");
    project.verify(
        "out good.jar bad.jar",
        SAFE,
        &["two inputs define lib.Halves", "not that in bad.jar"],
    );
    project.verify("out bad.jar good.jar", VIOLATION, &["not that in good.jar"]);
    project.verify("out wrong/lib library", VIOLATION, &["not that in library/lib/Halves.class"]);
}

#[test]
fn a_library_that_no_longer_fits_gives_no_proof() {
    let project = compiled();
    for (from, to) in
        [("static", ""), ("public static", "private static"), ("public class", "class")]
    {
        project.write("Halves.java", HALVES.replace(from, to));
        project.run_tool("javac", "-d library Halves.java");
        project.verify(
            "out --classpath library",
            UNKNOWN,
            &["compiled against another lib.Halves"],
        );
    }
}

#[test]
fn the_entry_is_chosen_or_the_choices_are_listed() {
    let project = Project::new(&[("App.java", APP), ("Halves.java", HALVES)]);
    project.verify(". --entry app.App", SAFE, &[]);
    project.verify(". --entry Halves.of", SAFE, &[]);
    project.verify(". --entry App.twice", REFUSED, &["app.App.twice(I)V", "app.App.twice(J)V"]);
    project.verify(". --entry App.twice(J)", VIOLATION, &["App.java:7"]);
    project.verify(". --entry App.absent", REFUSED, &["no method App.absent"]);
    project.verify(". --entry Absent.run", REFUSED, &["no class Absent"]);
    project.verify("Halves.java", REFUSED, &["no input class has a `main`"]);
}

#[test]
fn sources_are_read_as_users_save_them() {
    let main = "\u{FEFF}class Main {\r\n  public static void main(String[] a) {\r\n    assert \
                \"é\".isEmpty();\r\n  }\r\n}\r\n";
    let project = Project::new(&[
        ("saved/Main.java", main),
        ("wrong/Main.java", "class Main {\n  int x = ;\n}"),
    ]);
    project.verify("saved", VIOLATION, &["Main.java:3"]);
    project.verify("wrong", REFUSED, &["wrong/Main.java:2", "illegal start of expression"]);
    let latin = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    project.write(
        "latin/Main.java",
        latin("// café\nclass Main { public static void main(String[] a) { /*é*/ } }"),
    );
    project.verify("latin", SAFE, &[]);
    project.write("latin/Main.java", latin("// café\nclass Main { String text = \"é\"; }"));
    project.verify("latin", REFUSED, &["latin/Main.java:2", "not UTF-8"]);
}

#[test]
fn a_missing_or_old_jdk_is_named() {
    let project =
        Project::new(&[("Halves.java", HALVES), ("old/release", "JAVA_VERSION=\"1.8.0_402\"\n")]);
    project.verify("Halves.java --java-home absent", REFUSED, &["absent", "not a JDK"]);
    project.verify("Halves.java --java-home old", REFUSED, &["1.8.0_402", "17 to 25"]);
}
