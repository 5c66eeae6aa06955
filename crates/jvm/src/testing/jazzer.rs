//! Jazzer's fuzz targets: the static `fuzzerTestOneInput`, and `@FuzzTest`.

use super::{
    annotations::{
        Annotations,
        Framework::{Jazzer, Jupiter},
        not_understood,
    },
    hierarchy::Case,
    jupiter,
    plan::{Argument, Call, Constant, Domain, Generator, Invocations, Plan, Step},
};
use crate::{
    classes::Linked,
    descriptor::{self, Name, STRING},
};
use cafebabe::ClassAccessFlags;

const PROVIDER: Name = "Lcom/code_intelligence/jazzer/api/FuzzedDataProvider;";
/// Of a string or an array from Jazzer's mutators, unless an annotation says otherwise.
const LONGEST: i32 = 1000;
/// These guide the fuzzer, and change nothing that it can generate.
const HINTS: &[&str] = &["DictionaryEntries", "DictionaryFile"];

pub(super) fn plan_target(case: &Case) -> Linked<Plan> {
    let class = &case.levels[case.innermost()];
    let mut plan = Plan::new(Call { arguments: arguments(case)?, ..case.call() }, &[]);
    plan.invocations = Invocations::Tries { are_free: true };
    let find = |name, descriptor| {
        let mut methods = class.methods.iter().rev().map(|it| it.method);
        let method =
            methods.find(|it| (it.member.name, it.member.descriptor) == (name, descriptor));
        method.filter(|method| method.is_static()).map(|method| Call::new(0, method))
    };
    let with_arguments = find("fuzzerInitialize", "([Ljava/lang/String;)V").map(|call| {
        let none = Argument::Constant(Constant::Empty("[Ljava/lang/String;"));
        Call { arguments: vec![none], ..call }
    });
    plan.setup.extend(with_arguments.or(find("fuzzerInitialize", "()V")).map(Step::Call));
    plan.teardown.extend(find("fuzzerTearDown", "()V").map(Step::Call));
    Ok(plan)
}

pub(super) fn plan_fuzz_test(case: &Case) -> Linked<Plan> {
    let annotations = &case.test.annotations;
    annotations.allow(Jazzer, &[HINTS, &["FuzzTest"]])?;
    annotations.allow(Jupiter, &[jupiter::HARMLESS, &["Timeout"]])?;
    let mut plan = jupiter::lifecycle(case)?;
    plan.test.arguments = arguments(case)?;
    let marker = annotations.get(Jazzer, "FuzzTest");
    if marker.and_then(|it| it.text("lifecycle")) != Some("PER_EXECUTION") {
        plan.setup.append(&mut plan.before);
        plan.teardown.splice(..0, std::mem::take(&mut plan.after));
    }
    let is_limited = marker.is_some_and(|it| it.integer("maxExecutions").is_some());
    plan.invocations = Invocations::Tries { are_free: !is_limited };
    Ok(plan)
}

fn arguments(case: &Case) -> Linked<Vec<Argument>> {
    match Vec::from_iter(case.parameters())[..] {
        [] => Err("a fuzz target needs a parameter".into()),
        [PROVIDER] => Ok(vec![Argument::FuzzedData]),
        ["[B"] => Ok(vec![Argument::Any(Domain::new(Generator::Jazzer, i32::MAX))]),
        ref types => {
            let domains = types.iter().enumerate().map(|(index, ty)| domain(case, index, ty));
            domains.map(|domain| domain.map(Argument::Any)).collect()
        }
    }
}

fn domain(case: &Case, index: usize, ty: Name) -> Linked<Domain> {
    let class = descriptor::class_name(ty);
    let is_understood = ty == STRING
        || descriptor::primitive(ty.strip_prefix('[').unwrap_or(ty)).is_some()
        || descriptor::unboxed(class).is_some()
        || case.classes.named(class)?.flags.contains(ClassAccessFlags::ENUM);
    if !is_understood {
        let class = descriptor::source_name(class);
        return Err(not_understood(format!("Jazzer's mutator for {class}")));
    }
    let mut domain = Domain::new(Generator::Jazzer, LONGEST);
    let declared = case.test.parameter_annotations(case.classes, index);
    domain.may_be_null = descriptor::primitive(ty).is_none() && !declared.has(Jazzer, "NotNull");
    for on_type in case.test.type_annotations(index) {
        let owner = case.test.method.member.class;
        let own = Annotations::from_parsed(case.classes, owner, [&on_type.annotation]);
        if !on_type.target_path.is_empty() {
            own.allow(Jazzer, &[&["NotNull"]])?;
            continue;
        }
        own.allow(Jazzer, &[&["Ascii", "InRange", "NotNull", "WithLength", "WithUtf8Length"]])?;
        for constraint in own.all(Jazzer) {
            let bound = |element, default| constraint.integer(element).unwrap_or(default);
            let lengths = (bound("min", 0) as i32, bound("max", LONGEST.into()) as i32);
            match constraint.name {
                "NotNull" => domain.may_be_null = false,
                "Ascii" => domain.characters = vec![0, 0x7F],
                "InRange" if !ty.starts_with('[') => {
                    domain.integers = (bound("min", i64::MIN), bound("max", i64::MAX));
                }
                "WithLength" => domain.size = lengths,
                "WithUtf8Length" => domain.length = lengths,
                _ => return Err(constraint.not_understood()),
            }
        }
    }
    Ok(domain)
}
