//! Each program in `closed/` reads no input, and must print here what it prints on the JVM.

use crate::{allpaths, jdk_tool, succeed};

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
    containers: "Containers",
    features: "Features",
    input_output: "InputOutput",
    instructions: "Instructions",
    mathematics: "Mathematics",
    reflective: "Reflective",
    strings: "Strings",
}
