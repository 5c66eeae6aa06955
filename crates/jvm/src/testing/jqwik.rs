//! jqwik's properties and examples.

use super::{
    annotations::{Annotation, Annotations, Framework::Jqwik, not_understood},
    hierarchy::{Case, require_static},
    jupiter::TEST_ABORTED,
    plan::{Argument, Call, Domain, Expectation, Generator, Invocations, Plan, Step},
};
use crate::{
    classes::{Linked, Member},
    descriptor::{self, Name},
};
use cafebabe::{ClassAccessFlags, attributes::TypeAnnotationTargetPathKind as PathKind};

const HARMLESS: &[&str] = &["Disabled", "Label", "Report", "StatisticsReport", "Tag"];
const BEFORE_PROPERTY: &[&str] = &["BeforeProperty", "BeforeExample"];
const AFTER_PROPERTY: &[&str] = &["AfterProperty", "AfterExample"];
const CLOSE: Member = Member::new("java/lang/AutoCloseable", "close", "()V");
/// Of a string or a collection, unless an annotation says otherwise.
const LONGEST: i32 = 255;
/// The classes that jqwik has generators for, beside boxes and enums, and that are understood.
const GENERATED: [&str; 5] =
    ["java/lang/String", "java/util/List", "java/util/Map", "java/util/Optional", "java/util/Set"];
/// Through these a project changes what every property does.
const SERVICES: [&str; 3] = [
    "net.jqwik.api.configurators.ArbitraryConfigurator",
    "net.jqwik.api.lifecycle.LifecycleHook",
    "net.jqwik.api.providers.ArbitraryProvider",
];
const CONSTRAINTS: &[&str] = &[
    "AlphaChars",
    "ByteRange",
    "CharRange",
    "Chars",
    "DoubleRange",
    "FloatRange",
    "IntRange",
    "LongRange",
    "LowerChars",
    "Negative",
    "NotBlank",
    "NotEmpty",
    "NumericChars",
    "Positive",
    "Scale",
    "ShortRange",
    "Size",
    "StringLength",
    "UniqueElements",
    "UpperChars",
];

pub(super) fn plan(case: &Case) -> Linked<Plan> {
    let annotations = &case.test.annotations;
    annotations.allow(Jqwik, &[HARMLESS, &["Property", "Example"]])?;
    check_services(case)?;
    let mut plan = Plan::new(case.call(), &[TEST_ABORTED]);
    plan.expectations.push(Expectation::NotFalse);
    let per_try = &["BeforeTry", "AfterTry"];
    let others = &["BeforeContainer", "AfterContainer", "Provide", "Data"];
    for (level, class) in case.levels.iter().enumerate() {
        class.allow(
            Jqwik,
            &[HARMLESS, &["Group", "PropertyDefaults"]],
            &[],
            &[HARMLESS, BEFORE_PROPERTY, AFTER_PROPERTY, per_try, others],
        )?;
        plan.setup.extend(require_static(class.before(level, Jqwik, &["BeforeContainer"])?, true)?);
        plan.before.extend(class.before(level, Jqwik, &["BeforeTry"])?);
        plan.after.splice(..0, class.after(level, Jqwik, &["AfterTry"])?);
        let after = require_static(class.after(level, Jqwik, &["AfterContainer"])?, true)?;
        plan.teardown.splice(..0, after);
    }
    for (level, class) in case.levels.iter().enumerate() {
        plan.setup.push(case.construct(level)?);
        if case.classes.is_subtype(class.class.id, case.classes.id(CLOSE.class))? {
            plan.teardown.insert(0, Step::Call(Call::new(level, case.classes.method(CLOSE)?)));
        }
    }
    for (level, class) in case.levels.iter().enumerate() {
        plan.setup.extend(class.before(level, Jqwik, BEFORE_PROPERTY)?);
        plan.teardown.splice(..0, class.after(level, Jqwik, AFTER_PROPERTY)?);
    }
    check_types(case)?;
    for (index, ty) in case.parameters().enumerate() {
        plan.test.arguments.push(Argument::Any(domain(case, index, ty)?));
    }
    let property = annotations.get(Jqwik, "Property");
    if property.is_some_and(|it| it.integer("tries") != Some(1)) && plan.has_inputs() {
        // It tries each value of a small domain once, and else stops after some number of tries.
        plan.invocations = Invocations::Tries { are_free: false };
    }
    Ok(plan)
}

fn check_services(case: &Case) -> Linked<()> {
    for service in SERVICES {
        let files = case.classes.loader.resources(&format!("META-INF/services/{service}"))?;
        for bytes in files.into_iter().filter_map(|file| file.bytes) {
            let text = String::from_utf8_lossy(&bytes);
            let mut names = text.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
            if let Some(name) = names.find(|it| !it.is_empty() && !it.starts_with("net.jqwik.")) {
                return Err(not_understood(format!("{name}, which extends jqwik,")));
            }
        }
    }
    Ok(())
}

/// Each class or type variable that the parameters' generic types name, with the tag before it.
fn mentioned(signature: &str) -> impl Iterator<Item = &str> {
    let parameters = signature.split(['(', ')']).nth(1).unwrap_or_default();
    let names = parameters.split(['<', '>', ';']);
    let names = names.map(|name| name.trim_start_matches(|tag| "[BCDFIJSZ".contains(tag)));
    names.filter(|name| !name.is_empty())
}

fn check_types(case: &Case) -> Linked<()> {
    for name in mentioned(case.test.signature()) {
        let Some(class) = name.strip_prefix('L') else {
            return Err(not_understood("a type variable or a wildcard in a property"));
        };
        if !GENERATED.contains(&class)
            && descriptor::unboxed(class).is_none()
            && !case.classes.named(class)?.flags.contains(ClassAccessFlags::ENUM)
        {
            let class = descriptor::source_name(class);
            return Err(not_understood(format!("jqwik's generator for {class}")));
        }
    }
    Ok(())
}

fn domain(case: &Case, index: usize, ty: Name) -> Linked<Domain> {
    let annotations = case.test.parameter_annotations(case.classes, index);
    let for_all = annotations.get(Jqwik, "ForAll");
    let for_all = for_all.ok_or_else(|| not_understood("a parameter without @ForAll"))?;
    if for_all.elements().next().is_some() {
        return Err(not_understood("@ForAll with a provider"));
    }
    let mut domain = usual();
    if has_restricted_elements(case, ty) {
        domain.parts = vec![usual(); 2];
    }
    annotations.allow(Jqwik, &[&["ForAll", "WithNull"], CONSTRAINTS])?;
    constrain(&mut domain, &annotations)?;
    domain.may_be_null = annotations.has(Jqwik, "WithNull") && descriptor::primitive(ty).is_none();
    if ty.starts_with('[') {
        // Whether the others apply to the elements depends on the version of jqwik.
        annotations.allow(Jqwik, &[&["ForAll", "NotEmpty", "Size", "UniqueElements"]])?;
    }
    for on_type in case.test.type_annotations(index) {
        let owner = case.test.method.member.class;
        let own = Annotations::from_parsed(case.classes, owner, [&on_type.annotation]);
        let steps = &on_type.target_path;
        if !steps.is_empty()
            && steps.iter().all(|it| matches!(it.path_kind, PathKind::TypeArgument))
        {
            let mut part = &mut domain;
            for step in steps {
                part.parts.resize(2, usual());
                part = &mut part.parts[usize::from(step.argument_index).min(1)];
            }
            own.allow(Jqwik, &[CONSTRAINTS])?;
            constrain(part, &own)?;
        } else if let Some(other) = own.all(Jqwik).find(|it| !annotations.has(Jqwik, it.name)) {
            // javac repeats a parameter's annotations on its type, and this is not one of them.
            return Err(other.not_understood());
        }
    }
    Ok(domain)
}

/// Whether a value may have elements that jqwik does not generate all values of. Going through the
/// elements makes a proof harder, so it is left out where nothing can come of it.
fn has_restricted_elements(case: &Case, ty: Name) -> bool {
    if ty.starts_with('[') {
        return !matches!(ty, "[Z" | "[B" | "[S" | "[I" | "[J");
    }
    let is_whole = |argument: &str| {
        let boxes = ["Boolean", "Byte", "Short", "Integer", "Long"];
        boxes.iter().any(|name| argument.starts_with(&format!("Ljava/lang/{name};>")))
    };
    !case.test.signature().split('<').skip(1).all(is_whole)
}

fn usual() -> Domain {
    Domain::new(Generator::Jqwik, LONGEST)
}

fn constrain(domain: &mut Domain, annotations: &Annotations) -> Linked<()> {
    for constraint in annotations.all(Jqwik) {
        let is_range = matches!(constraint.name, "Positive" | "Negative")
            || (constraint.name.ends_with("Range") && constraint.name != "CharRange");
        if is_range && (domain.integers, domain.reals) != (usual().integers, usual().reals) {
            return Err(not_understood(format!("@{} beside another range", constraint.name)));
        }
        apply(domain, constraint)?;
    }
    let Domain { integers, reals, length, size, .. } = *domain;
    if integers.0 > integers.1 || reals.0 > reals.1 || length.0 > length.1 || size.0 > size.1 {
        return Err("a parameter's constraints allow no value".into());
    }
    Ok(())
}

fn apply(domain: &mut Domain, constraint: Annotation) -> Linked<()> {
    let mut integers = |class, most| {
        let bound = |element, default| constraint.integer(element).unwrap_or(default);
        (domain.class, domain.integers) = (Some(class), (bound("min", 0), bound("max", most)));
    };
    match constraint.name {
        "ByteRange" => integers("java/lang/Byte", i8::MAX.into()),
        "ShortRange" => integers("java/lang/Short", i16::MAX.into()),
        "IntRange" => integers("java/lang/Integer", i32::MAX.into()),
        "LongRange" => integers("java/lang/Long", i64::MAX),
        "FloatRange" => (domain.class, domain.reals) = (Some("java/lang/Float"), reals(constraint)),
        "DoubleRange" => {
            (domain.class, domain.reals) = (Some("java/lang/Double"), reals(constraint))
        }
        "Positive" => (domain.integers.0, domain.reals.0) = (1, 0f64.next_up()),
        "Negative" => (domain.integers.1, domain.reals.1) = (-1, 0f64.next_down()),
        "Scale" => domain.scale = constraint.integer("value").unwrap_or(0) as i32,
        "StringLength" => resize(&mut domain.length, constraint),
        "Size" => resize(&mut domain.size, constraint),
        "NotEmpty" => {
            domain.length.0 = domain.length.0.max(1);
            domain.size.0 = domain.size.0.max(1);
        }
        "NotBlank" => domain.is_not_blank = true,
        "UniqueElements" => {
            constraint.allow_elements(&[])?;
            domain.has_unique_elements = true;
        }
        "AlphaChars" => domain.characters.extend("AZaz".encode_utf16()),
        "LowerChars" => domain.characters.extend("az".encode_utf16()),
        "UpperChars" => domain.characters.extend("AZ".encode_utf16()),
        "NumericChars" => domain.characters.extend("09".encode_utf16()),
        "CharRange" => {
            let ends = ["from", "to"].map(|end| constraint.integer(end).unwrap_or(0) as u16);
            domain.characters.extend(ends);
        }
        "Chars" => {
            domain.class = Some("java/lang/String");
            domain.characters.extend(constraint.integers("value").flat_map(|it| [it as u16; 2]));
        }
        _ => {}
    }
    Ok(())
}

fn reals(range: Annotation) -> (f64, f64) {
    let (least, most) = (range.real("min").unwrap_or(0.0), range.real("max").unwrap_or(f64::MAX));
    (
        if range.flag("minIncluded") == Some(false) { least.next_up() } else { least },
        if range.flag("maxIncluded") == Some(false) { most.next_down() } else { most },
    )
}

/// In `@Size` and `@StringLength`, 0 means that nothing is said.
fn resize((least, most): &mut (i32, i32), constraint: Annotation) {
    let given = |element| constraint.integer(element).filter(|it| *it != 0).map(|it| it as i32);
    *least = given("value").or(given("min")).unwrap_or(*least);
    *most = given("value").or(given("max")).unwrap_or(least.saturating_mul(2).max(LONGEST));
}
