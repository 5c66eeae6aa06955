//! Each program in `closed/` reads no input, and must print here what it prints on the JVM.

use crate::{Project, allpaths, jdk_tool, succeed};

#[track_caller]
fn prints_as_on_the_jvm(name: &str) {
    let source = format!("{}/tests/java/closed/{name}.java", env!("CARGO_MANIFEST_DIR"));
    let options = ["-ea", "-XX:TieredStopAtLevel=1", "-Duser.language=en", "-Duser.country=US"];
    let expected = succeed(jdk_tool("java").args(options).arg(&source));
    let actual = succeed(allpaths().args(["run", &source]));
    expected
        .lines()
        .zip(actual.lines())
        .for_each(|(expected, actual)| assert_eq!(actual, expected));
    assert_eq!(actual, expected);
}

macro_rules! programs {
    ($($test:ident: $name:literal,)*) => {$(
        #[test]
        fn $test() {
            prints_as_on_the_jvm($name);
        }
    )*};
}

#[cfg(feature = "java-21")]
programs! {
    patterns: "Patterns",
}

programs! {
    annotated: "Annotated",
    containers: "Containers",
    dates: "Dates",
    digests: "Digests",
    features: "Features",
    input_output: "InputOutput",
    instructions: "Instructions",
    logged: "Logged",
    mathematics: "Mathematics",
    reflective: "Reflective",
    stored: "Stored",
    strings: "Strings",
}

#[test]
fn loaders_find_what_is_on_the_class_path() {
    let project = Project::new(&[
        ("Loaded.java", include_str!("loaded/Loaded.java")),
        ("Greeter.java", include_str!("loaded/Greeter.java")),
        ("manifest", "Implementation-Version: 4.2\n"),
        ("lib/META-INF/services/java.util.function.Supplier", "# One provider\nshop.Greeter\n"),
        ("lib/shop/texts.properties", "hello=Hello\nbye=Bye\n"),
        ("lib/both.txt", "in the jar"),
        ("app files/shop/texts_de.properties", "hello=Hallo\n"),
        ("app files/both.txt", "in the folder"),
    ]);
    project.run_tool("javac", "-d lib Greeter.java");
    project.run_tool("jar", "-c -f lib.jar -m manifest -C lib .");
    project.run_tool("javac", "-d app -cp lib.jar Loaded.java");
    let classpath = ["-cp", "app:app files:lib.jar"];
    let (mut java, mut ours) = (jdk_tool("java"), allpaths());
    java.args(["-Duser.language=en", "-Duser.country=US"]).args(classpath).arg("Loaded");
    ours.args(["run", "app/Loaded.class"]).args(classpath);
    let [expected, actual] = [java, ours].map(|mut it| succeed(it.current_dir(project.path(""))));
    assert_eq!(actual, expected);
}
