//! JUnit 4, and the `TestCase` of JUnit 3.

use super::{
    annotations::{Framework::JUnit4, not_understood},
    hierarchy::{Case, Hierarchy, require_static},
    plan::{Argument, Call, Constant, Expectation, Invocations, Plan, Source, Step},
};
use crate::{
    classes::{Linked, Member},
    descriptor::{self, Name},
};

pub(super) const ASSUMPTION_VIOLATED: Name = "org/junit/internal/AssumptionViolatedException";
const TEST_CASE: Name = "junit/framework/TestCase";
const PARAMETERIZED: Name = "org/junit/runners/Parameterized";
const PLAIN_RUNNERS: [Name; 2] =
    ["org/junit/runners/JUnit4", "org/junit/runners/BlockJUnit4ClassRunner"];
const HARMLESS: &[&str] = &["Category", "Ignore"];

pub(super) fn plan(case: &Case) -> Linked<Plan> {
    let [class] = &case.levels[..] else { return Err(not_understood("JUnit 4 in an inner class")) };
    class.allow(
        JUnit4,
        &[HARMLESS, &["RunWith"]],
        &[&["Rule", "ClassRule", "Parameter"]],
        &[HARMLESS, &["Before", "After", "BeforeClass", "AfterClass", "Parameters"]],
    )?;
    case.test.annotations.allow(JUnit4, &[HARMLESS, &["Test"]])?;
    let mut plan = Plan::new(case.call(), &[ASSUMPTION_VIOLATED]);
    match class.inherited(JUnit4, "RunWith").map(|runner| (runner, runner.text("value"))) {
        Some((_, Some(PARAMETERIZED))) => parameterize(class, &mut plan)?,
        Some((runner, name)) if !name.is_some_and(|name| PLAIN_RUNNERS.contains(&name)) => {
            return Err(runner.not_understood());
        }
        _ => plan.before.push(case.construct(0)?),
    }
    if case.test.method.member.descriptor != "()V" {
        return Err("JUnit 4 does not run a test that has parameters or a result".into());
    }
    plan.setup.extend(require_static(class.before(0, JUnit4, &["BeforeClass"])?, true)?);
    plan.before.extend(require_static(class.before(0, JUnit4, &["Before"])?, false)?);
    plan.after = require_static(class.after(0, JUnit4, &["After"])?, false)?;
    plan.teardown = require_static(class.after(0, JUnit4, &["AfterClass"])?, true)?;
    plan.shares_teardown = case.has_other_tests();
    if let Some(test) = case.test.annotations.get(JUnit4, "Test") {
        let expected = test.text("expected").filter(|class| *class != "org/junit/Test$None");
        plan.expectations.extend(expected.map(Expectation::Throws));
        plan.has_time_limit = test.integer("timeout").is_some_and(|limit| limit > 0);
    }
    add_rules(class, &mut plan)?;
    Ok(plan)
}

fn add_rules(class: &Hierarchy, plan: &mut Plan) -> Linked<()> {
    for (field, annotations) in &class.fields {
        if !annotations.has(JUnit4, "Rule") && !annotations.has(JUnit4, "ClassRule") {
            continue;
        }
        match descriptor::class_name(field.member.descriptor) {
            "org/junit/rules/ExpectedException" if !field.is_static() => {
                plan.expectations.push(Expectation::Rule(field.member));
            }
            "org/junit/rules/Timeout" => plan.has_time_limit = true,
            rule => {
                return Err(not_understood(format!("the rule {}", descriptor::source_name(rule))));
            }
        }
    }
    Ok(())
}

/// Each row goes to the fields that ask for it, or else to the constructor.
fn parameterize(class: &Hierarchy, plan: &mut Plan) -> Linked<()> {
    let factory = class.annotated(JUnit4, &["Parameters"])?.pop().map(|it| it.method);
    let factory = factory.filter(|it| it.is_static() && it.member.descriptor.starts_with("()"));
    let factory = factory.ok_or("the class has no static method with @Parameters")?;
    plan.setup.push(Step::Collect(Source::Parameters(Call::new(0, factory))));
    plan.invocations = Invocations::Rows;
    let method = class.constructor()?;
    let cells = 0..descriptor::parameters(method.member.descriptor).count();
    let arguments = cells.map(Argument::Cell).collect();
    plan.before.push(Step::Call(Call { level: 0, method, arguments }));
    for (field, annotations) in &class.fields {
        if let Some(parameter) = annotations.get(JUnit4, "Parameter") {
            let cell = parameter.integer("value").unwrap_or(0) as usize;
            plan.before.push(Step::Inject(field.member, cell));
        }
    }
    Ok(())
}

pub(super) fn plan_test_case(case: &Case) -> Linked<Plan> {
    let [class] = &case.levels[..] else { return Err(not_understood("JUnit 3 in an inner class")) };
    for method in class.methods.iter().map(|it| it.method) {
        let Member { class, name, descriptor } = method.member;
        let changes_the_run = matches!(
            (name, descriptor),
            ("runBare" | "runTest", "()V")
                | ("run", "(Ljunit/framework/TestResult;)V")
                | ("suite", "()Ljunit/framework/Test;")
        );
        if changes_the_run && !class.starts_with("junit/framework/") {
            return Err(not_understood(method.member));
        }
    }
    let call = |name, descriptor| {
        case.classes.method(Member::new(TEST_CASE, name, descriptor)).map(|it| Call::new(0, it))
    };
    let named = |call| {
        let name = Constant::Text(case.test.method.member.name.to_owned());
        Step::Call(Call { arguments: vec![Argument::Constant(name)], ..call })
    };
    let mut plan = Plan::new(case.call(), &[]);
    plan.before = match class.class.method("<init>", "(Ljava/lang/String;)V") {
        Some(constructor) => vec![named(Call::new(0, constructor))],
        None => vec![case.construct(0)?, named(call("setName", "(Ljava/lang/String;)V")?)],
    };
    plan.before.push(Step::Call(call("setUp", "()V")?));
    plan.after.push(Step::Call(call("tearDown", "()V")?));
    Ok(plan)
}
