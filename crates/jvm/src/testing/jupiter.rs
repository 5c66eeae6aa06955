//! JUnit 5 and later.

use super::{
    annotations::{Framework::Jupiter, not_understood},
    hierarchy::{Case, require_static},
    junit4::ASSUMPTION_VIOLATED,
    plan::{Argument, Expectation, Invocations, Plan, Source, Step},
    sources::{self, SOURCES},
};
use crate::{
    classes::Linked,
    descriptor::{self, Name},
};

pub(super) const TEST_ABORTED: Name = "org/opentest4j/TestAbortedException";
/// These change nothing about a test that runs alone.
pub(super) const HARMLESS: &[&str] = &[
    "Disabled",
    "DisplayName",
    "DisplayNameGeneration",
    "Execution",
    "IndicativeSentencesGeneration",
    "Isolated",
    "Order",
    "ResourceLock",
    "Tag",
];
const CONFIGURATION: &str = "junit-platform.properties";
/// Parts of the keys in it that change how a test runs.
const SETTINGS: [&str; 6] = [
    "conditions.deactivate",
    "conversion",
    "extensions.autodetection",
    "jupiter.execution.timeout",
    "testinstance.lifecycle",
    "testmethod.order",
];

pub(super) fn plan(case: &Case) -> Linked<Plan> {
    let annotations = &case.test.annotations;
    let markers = &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "Timeout"];
    annotations.allow(Jupiter, &[HARMLESS, markers, SOURCES])?;
    let mut plan = lifecycle(case)?;
    plan.shares_teardown = case.has_other_tests();
    let is_factory = annotations.has(Jupiter, "TestFactory");
    if is_factory {
        plan.expectations.push(Expectation::DynamicTests);
    } else if descriptor::result(case.test.method.member.descriptor) != "V" {
        return Err("JUnit does not run a test that has a result".into());
    }
    if let Some(marker) = annotations.get(Jupiter, "ParameterizedTest") {
        marker.allow_elements(&["name", "quoteTextArguments"])?;
        for index in 0..case.parameters().count() {
            case.test.parameter_annotations(case.classes, index).allow(Jupiter, &[])?;
            plan.test.arguments.push(Argument::Converted(index));
        }
        plan.setup.extend(sources::of(case)?.into_iter().map(Step::Collect));
        plan.invocations = Invocations::Rows;
    } else if let Some(parameter) = case.parameters().next() {
        let ty = descriptor::source_name(descriptor::class_name(parameter));
        return Err(not_understood(format!("a parameter of type {ty}")));
    } else if let Some(marker) = annotations.get(Jupiter, "RepeatedTest") {
        let count = marker.integer("value").unwrap_or(0) as i32;
        plan.setup.push(Step::Collect(Source::Repetitions(count)));
        plan.invocations = Invocations::Rows;
    }
    Ok(plan)
}

/// One invocation with no arguments, and all that comes around it.
pub(super) fn lifecycle(case: &Case) -> Linked<Plan> {
    check_configuration(case)?;
    let mut plan = Plan::new(case.call(), &[TEST_ABORTED, ASSUMPTION_VIOLATED]);
    plan.has_time_limit = case.test.annotations.has(Jupiter, "Timeout");
    // The levels below this have their instances.
    let mut constructed = 0;
    for (level, class) in case.levels.iter().enumerate() {
        class.allow(
            Jupiter,
            &[HARMLESS, &["Nested", "TestInstance", "Timeout"]],
            &[],
            &[HARMLESS, &["BeforeAll", "BeforeEach", "AfterEach", "AfterAll", "Timeout"]],
        )?;
        let mut others = class.methods.iter().filter(|it| it.marker().is_none());
        plan.has_time_limit |= class.inherited(Jupiter, "Timeout").is_some()
            || others.any(|it| it.annotations.has(Jupiter, "Timeout"));
        let mut before_all = class.before(level, Jupiter, &["BeforeAll"])?;
        let mut after_all = class.after(level, Jupiter, &["AfterAll"])?;
        if class.shares_instance() {
            for outer in constructed..=level {
                plan.setup.push(case.construct(outer)?);
            }
            constructed = level + 1;
        } else {
            before_all = require_static(before_all, true)?;
            after_all = require_static(after_all, true)?;
        }
        plan.setup.extend(before_all);
        plan.teardown.splice(..0, after_all);
    }
    for level in constructed..case.levels.len() {
        plan.before.push(case.construct(level)?);
    }
    for (level, class) in case.levels.iter().enumerate() {
        plan.before.extend(require_static(class.before(level, Jupiter, &["BeforeEach"])?, false)?);
        plan.after
            .splice(..0, require_static(class.after(level, Jupiter, &["AfterEach"])?, false)?);
    }
    Ok(plan)
}

fn check_configuration(case: &Case) -> Linked<()> {
    let first = case.classes.loader.resources(CONFIGURATION)?.into_iter().find_map(|it| it.bytes);
    let Some(bytes) = first else { return Ok(()) };
    for line in String::from_utf8_lossy(&bytes).lines().map(str::trim) {
        let key = line.split(['=', ':', ' ']).next().unwrap_or_default();
        if key.starts_with("junit.") && SETTINGS.iter().any(|setting| key.contains(setting)) {
            return Err(not_understood(format!("{key} in {CONFIGURATION}")));
        }
    }
    Ok(())
}
