//! `--tests`. In `frameworks/`, a test's name says whether it passes, fails or is unknown, and a
//! comment with that name marks the line on which it fails.

use super::{Project, REFUSED, SAFE, UNKNOWN, VIOLATION, allpaths};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

const ON_PARAMETERS: &str = "@Target({ElementType.PARAMETER, ElementType.TYPE_USE})";
/// As much of jqwik's and Jazzer's interfaces as the tests use, since Debian has neither.
const API: &[(&str, &[(&str, &str)])] = &[
    (
        "net.jqwik.api",
        &[("Property", ""), ("Example", ""), ("ForAll", "String value() default \"\";")],
    ),
    ("net.jqwik.api.lifecycle", &[("BeforeTry", "")]),
    ("com.code_intelligence.jazzer.junit", &[("FuzzTest", "")]),
    (
        "net.jqwik.api.constraints",
        &[
            ("IntRange", RANGE),
            ("Size", RANGE),
            ("StringLength", RANGE),
            ("AlphaChars", ""),
            ("Positive", ""),
            ("Whitespace", ""),
            ("WithNull", ""),
        ],
    ),
    ("com.code_intelligence.jazzer.mutation.annotation", &[("InRange", RANGE), ("NotNull", "")]),
];
const RANGE: &str = "int min() default 0; int max() default 0;";
const API_CLASSES: &[(&str, &str)] = &[
    (
        "api/Assume.java",
        "package net.jqwik.api; public class Assume { public static void that(boolean holds) {
            if (!holds) throw new org.opentest4j.TestAbortedException(); } }",
    ),
    (
        "api/TestAbortedException.java",
        "package org.opentest4j; public class TestAbortedException extends RuntimeException {}",
    ),
    (
        "api/FuzzedDataProvider.java",
        "package com.code_intelligence.jazzer.api; public interface FuzzedDataProvider {
            int consumeInt(); int consumeInt(int min, int max); int remainingBytes();
            String consumeString(int most); byte[] consumeBytes(int most); }",
    ),
];

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/java/frameworks").join(name)
}

/// Has that interface as sources in `api`.
fn project_with_api() -> Project {
    let project = Project::new(API_CLASSES);
    for (package, annotations) in API {
        let is_constraint = package.ends_with("constraints") || package.ends_with("annotation");
        let target = if is_constraint { ON_PARAMETERS } else { "" };
        for (name, body) in *annotations {
            let source = format!(
                "package {package}; import java.lang.annotation.*;
                @Retention(RetentionPolicy.RUNTIME) {target} public @interface {name} {{ {body} }}"
            );
            project.write(&format!("api/{name}.java"), source);
        }
    }
    project
}

/// Checks each test against its name, and gives the reports by that name.
fn verify_as_named(inputs: &[PathBuf], classpath: &str) -> BTreeMap<String, Value> {
    let mut command = allpaths();
    command.args(["verify", "--tests", "--json", "--timeout", "120", "-cp", classpath]);
    let output = command.args(inputs).output().unwrap();
    assert_eq!(output.status.code(), Some(VIOLATION), "{output:?}");
    let whole: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut reports = BTreeMap::new();
    for test in whole["functions"].as_array().unwrap() {
        let (name, report) = (test["name"].as_str().unwrap(), &test["report"]);
        let name = name.trim_end_matches(".fuzzerTestOneInput").rsplit('.').next().unwrap();
        let verdicts = [("passes", "safe"), ("fails", "violation"), ("unknown", "unknown")];
        let verdict = verdicts.iter().find(|it| name.trim_start_matches("test_").starts_with(it.0));
        assert_eq!(report["verdict"].as_str(), verdict.map(|it| it.1), "{name}: {report:#}");
        if let Some(line) = report["violations"][0]["source"].as_str() {
            let marks = line.split_once("// ").map_or("", |parts| parts.1);
            assert!(marks.split(", ").any(|mark| mark == name), "{name}: {report:#}");
        }
        reports.insert(name.to_owned(), report.clone());
    }
    reports
}

#[test]
fn properties_and_fuzz_targets_range_over_what_is_generated() {
    let project = project_with_api();
    let reports = verify_as_named(&[folder("generators"), project.path("api")], "");
    assert_eq!(reports.len(), 32);
    let input = &reports["failsByItsResult"]["violations"][0]["inputs"][0];
    assert_eq!((&input["name"], &input["text"]), (&"number".into(), &"-2147483648".into()));
}

const MIXED: &str = r#"import net.jqwik.api.*;
    class Mixed {
        @Example void holds() {}
        @Example void breaks() { throw new IllegalStateException("<\"&\u0001"); }
        @Property void exits() { System.exit(0); }
    }"#;

#[test]
fn only_chooses_among_the_tests() {
    let project = project_with_api();
    project.write("Mixed.java", MIXED);
    project.verify(". --tests --only Mixed.holds", SAFE, &["Safe tests: 1 of 1"]);
    project.verify(". --tests --only *.exits", UNKNOWN, &["the test exits the JVM"]);
    project.verify(". --tests --only Other", REFUSED, &["--only Other matches no"]);
    project.verify("api --tests", REFUSED, &["no input class has a test"]);
}

#[test]
fn junit_xml_has_a_case_for_each_test() {
    let project = project_with_api();
    project.write("Mixed.java", MIXED);
    for (option, unknown) in [("", "error"), (" --allow-unknown", "skipped")] {
        project.verify(&format!(". --tests --junit-xml out.xml{option}"), VIOLATION, &[]);
        let text = fs::read_to_string(project.path("out.xml")).unwrap();
        let document = roxmltree::Document::parse(&text).unwrap();
        let cases: Vec<_> =
            document.descendants().filter(|it| it.has_tag_name("testcase")).collect();
        let found = cases.iter().map(|case| {
            let problem = case.first_element_child().map(|it| it.tag_name().name());
            (case.attribute("classname").unwrap(), case.attribute("name").unwrap(), problem)
        });
        let expected = [("breaks", Some("failure")), ("exits", Some(unknown)), ("holds", None)];
        assert_eq!(Vec::from_iter(found), expected.map(|(name, problem)| ("Mixed", name, problem)));
        let message = cases[0].first_element_child().unwrap().attribute("message").unwrap();
        assert!(
            message.contains("Mixed.java:4: uncaught") && message.contains("<\"&"),
            "{message}"
        );
    }
}

#[test]
fn a_test_class_that_cannot_be_linked_is_unknown() {
    let project = project_with_api();
    project.write("Base.java", "class Base {}");
    project.write("Sub.java", "class Sub extends Base { @net.jqwik.api.Example void holds() {} }");
    project.run_tool("javac", "-d out api/Example.java Base.java Sub.java");
    fs::remove_file(project.path("out/Base.class")).unwrap();
    project.verify("out --tests", UNKNOWN, &["the class Base is missing, and Sub needs it"]);
}

#[cfg(feature = "junit-tests")]
mod with_junit {
    use super::*;
    use crate::{jdk_tool, succeed};
    use std::{io::Write, process::Stdio};

    const JARS: &str = "apiguardian-api assertj-core byte-buddy hamcrest junit4 junit-jupiter-api \
        junit-jupiter-engine junit-jupiter-params junit-platform-commons junit-platform-console \
        junit-platform-engine junit-platform-launcher junit-platform-reporting \
        junit-vintage-engine opentest4j picocli univocity-parsers";

    /// Has the classes of the tests in `classes`. Also gives their class path.
    fn compiled() -> (Project, String) {
        let jars = JARS.split(' ').map(|name| format!("/usr/share/java/{name}.jar:"));
        let classpath = jars.collect::<String>() + folder("junit").to_str().unwrap();
        let project = Project::new(&[]);
        let files = fs::read_dir(folder("junit")).unwrap().map(|entry| entry.unwrap().path());
        let sources = files.filter(|path| path.extension().is_some_and(|it| it == "java"));
        let mut javac = jdk_tool("javac");
        succeed(javac.args(["-cp", &classpath, "-d"]).arg(project.path("classes")).args(sources));
        (project, classpath)
    }

    #[test]
    fn tests_pass_and_fail_as_they_do_under_junit() {
        let (project, classpath) = compiled();
        let reports = verify_as_named(&[folder("junit")], &classpath);
        let message = |name: &str| reports[name]["violations"][0]["message"].as_str().unwrap();
        assert!(message("failsOnStrings").ends_with("expected:<ab> but was:<ba>"));
        assert_eq!(reports["failsToCompare"]["violations"][0]["inputs"], Value::Array(Vec::new()));
        assert!(message("failsInAGroup").ends_with("expected: <null> but was: <x>"));
        assert!(message("failsOnAValue").ends_with("(invocation 3)"));

        let mut java = jdk_tool("java");
        java.current_dir(project.path(".")).args(["-cp", &format!("classes:{classpath}")]);
        java.args(["org.junit.platform.console.ConsoleLauncher", "--scan-classpath", "classes"]);
        let output = java.args(["-n", ".*", "--reports-dir", "reports"]).output().unwrap();
        // For each test that JUnit has run, whether it has failed.
        let mut native = BTreeMap::<String, bool>::new();
        for engine in ["jupiter", "vintage"] {
            let text =
                fs::read_to_string(project.path(&format!("reports/TEST-junit-{engine}.xml")));
            let text = text.unwrap_or_else(|_| panic!("{output:?}"));
            let document = roxmltree::Document::parse(&text).unwrap();
            for case in document.descendants().filter(|it| it.has_tag_name("testcase")) {
                let has = |name| case.children().any(|child| child.has_tag_name(name));
                let name = case.attribute("name").unwrap().split(['(', '[']).next().unwrap();
                if !has("skipped") || name.starts_with("unknown") {
                    *native.entry(name.to_owned()).or_default() |= has("failure") || has("error");
                }
            }
        }
        assert_eq!(Vec::from_iter(native.keys()), Vec::from_iter(reports.keys()));
        for (name, has_failed) in native.iter().filter(|it| !it.0.starts_with("unknown")) {
            assert_eq!(reports[name]["verdict"] == "violation", *has_failed, "{name}");
        }
    }

    #[test]
    fn the_debugger_opens_on_the_line_of_the_assertion() {
        let (project, classpath) = compiled();
        let mut command = allpaths();
        command.args(["debug", "--tests", "--at-violation", "--only", "*.failsToCompare"]);
        command.args(["-cp", &classpath]).arg(folder("junit")).current_dir(project.path("."));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"quit\n").unwrap();
        let text = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert!(text.contains("assertEquals(3, 1 + 1);") && !text.contains("org.junit"), "{text}");
    }
}
