//! Projects as a build tool leaves them, and what such a build needs from allpaths.

use super::{Project, REFUSED, SAFE, UNKNOWN, VIOLATION, allpaths, succeed};
use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

const APP: &str = "package app;
    public class App {
        public static void main(String[] args) {
            assert lib.Lib.limit() == 1;
        }
    }";
const LIB: &str = "package lib; public class Lib { public static int limit() { return 2; } }";
const FAILS: &str = "assert lib.Lib.limit() == 1;";

fn pom(artifact: &str, body: &str) -> String {
    let namespace = "http://maven.apache.org/POM/4.0.0";
    format!(r#"<project xmlns="{namespace}"><artifactId>{artifact}</artifactId>{body}</project>"#)
}

fn dependency(artifact: &str, scope: &str) -> String {
    let own = format!("<artifactId>{artifact}</artifactId><scope>{scope}</scope>");
    format!("<dependencies><dependency>{own}</dependency></dependencies>")
}

/// Has `App` as a source, and `Lib` in `lib.jar`.
fn project_with_library() -> Project {
    let project = Project::new(&[("src/main/java/app/App.java", APP), ("other/Lib.java", LIB)]);
    project.run_tool("javac", "-d other/classes other/Lib.java");
    project.run_tool("jar", "cf lib.jar -C other/classes lib");
    project
}

fn change_later(project: &Project, name: &str, text: &str) {
    project.write(name, text);
    let file = File::options().write(true).open(project.path(name)).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
}

#[test]
fn a_maven_project_gets_its_class_path_from_one_command() {
    let project = project_with_library();
    project.write("pom.xml", pom("app", &dependency("lib", "compile")));
    project.verify(".", REFUSED, &["mvn test-compile dependency:build-classpath"]);
    project.write("target/allpaths.classpath", project.path("lib.jar").to_str().unwrap());
    project.verify(".", VIOLATION, &["at src/main/java/app/App.java:4", FAILS]);

    // Classes that are up to date stand for their sources, whatever javac would make of those.
    project.run_tool("javac", "-g -cp lib.jar -d target/classes src/main/java/app/App.java");
    project.verify(". --javac-option --no-such-option", VIOLATION, &[FAILS]);
    change_later(&project, "src/main/java/app/App.java", &APP.replace("== 1", "== 2"));
    project.verify(".", SAFE, &[]);
    project.verify(". --javac-option --no-such-option", REFUSED, &["--no-such-option"]);

    change_later(&project, "pom.xml", &pom("app", &dependency("other", "compile")));
    project.verify(".", REFUSED, &["only Maven can tell"]);
    project.write("pom.xml", "<project>");
    project.verify(".", REFUSED, &["pom.xml is not well-formed"]);
}

#[test]
fn modules_are_verified_together_and_tests_only_when_named() {
    let sources = "<build><sourceDirectory>${basedir}/code</sourceDirectory></build>";
    let modules = "<modules><module>app</module><module>lib</module></modules>";
    let harness = "class Harness { static void check() { assert lib.Lib.limit() == 2; } }";
    let project = Project::new(&[
        ("pom.xml", &pom("all", modules)),
        ("app/pom.xml", &pom("app", &dependency("lib", "compile"))),
        ("app/src/main/java/app/App.java", APP),
        ("app/src/test/java/Harness.java", harness),
        ("lib/pom.xml", &pom("lib", sources)),
        ("lib/code/lib/Lib.java", LIB),
    ]);
    project.verify(". --entry Harness.check", SAFE, &[]);
    project.write("app/src/test/java/Harness.java", "class Harness { int x = y; }");
    project.verify(".", VIOLATION, &[FAILS]);
    project.verify(". --tests", REFUSED, &["Harness.java:1: error: cannot find symbol"]);
}

#[test]
fn a_gradle_project_is_read_from_the_layout_that_gradle_writes() {
    let project = project_with_library();
    project.write("build.gradle", "dependencies { implementation files('lib.jar') }");
    project.verify(".", REFUSED, &["allpaths export gradle build && gradle -I"]);
    project.verify(". -cp lib.jar", VIOLATION, &[FAILS]);
    let lines = [("project", ""), ("main.sources", "src/main/java"), ("classpath", "lib.jar")];
    let lines = lines.map(|(key, name)| format!("{key} {}\n", project.path(name).display()));
    project.write("build/allpaths.layout", lines.concat());
    project.verify(".", VIOLATION, &[FAILS]);
    project.write("src/main/java/app/Other.kt", "");
    project.verify(".", REFUSED, &["Other.kt, which is not Java"]);
}

#[test]
fn a_spring_boot_jar_has_its_classes_and_its_libraries_inside() {
    let project = project_with_library();
    project.run_tool("javac", "-g -cp lib.jar -d boot/BOOT-INF/classes src/main/java/app/App.java");
    let manifest =
        "Main-Class: org.springframework.boot.loader.JarLauncher\nStart-Class: app.App\n";
    project.write("manifest", manifest);
    project.run_tool("jar", "cfm0 thin.jar manifest -C boot BOOT-INF");
    project.verify("thin.jar", UNKNOWN, &["the class lib.Lib is missing, and app.App needs it"]);

    project.write("boot/BOOT-INF/lib/lib.jar", fs::read(project.path("lib.jar")).unwrap());
    project.run_tool("jar", "cfm0 app.jar manifest -C boot BOOT-INF");
    project.verify("app.jar --sourcepath src/main/java", VIOLATION, &[FAILS]);
    let harness = "class Main { public static void main(String[] args) {
        assert new app.App() != null && lib.Lib.limit() == 2; } }";
    project.write("Main.java", harness);
    project.verify("Main.java -cp app.jar", SAFE, &[]);
}

#[test]
fn a_build_can_compile_the_exported_verifier() {
    let harness = "import org.sosy_lab.sv_benchmarks.Verifier;
        class Main { public static void main(String[] args) {
            int[] cell = Verifier.nondetObject(int[].class, () -> new int[] {Verifier.nondetInt()});
            assert cell[0] != 12345;
        } }";
    let project = Project::new(&[("src/Main.java", harness)]);
    project.verify("src", VIOLATION, &["12345"]);
    succeed(allpaths().args(["export", "verifier"]).arg(project.path("src")));
    project.run_tool("javac", "-Xlint:all -Werror -sourcepath src -d classes src/Main.java");
    project.verify("classes", VIOLATION, &["12345"]);
}
