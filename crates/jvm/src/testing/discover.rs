//! Lists the tests of the input classes.

use super::{
    annotations::{Framework, not_understood},
    hierarchy::{Declared, Hierarchy, Kind, Test},
    libraries::{is_in_library_package, is_library},
};
use crate::{
    classes::{Class, Classes, LinkError, Linked},
    descriptor,
};
use cafebabe::{
    ClassAccessFlags, MethodAccessFlags as Flags,
    attributes::{AttributeData, InnerClassAccessFlags},
};

/// These run other classes, whose tests are found without them.
const SUITES: [&str; 2] = ["org/junit/runners/Suite", "org/junit/experimental/runners/Enclosed"];

/// In order of name. A class that may hold tests, and cannot be read, stands in for them.
pub(crate) fn discover(classes: &Classes) -> Vec<Test> {
    let mut tests = Vec::new();
    for name in classes.loader.input_classes() {
        if is_library(classes, &name) {
            continue;
        }
        let added = classes.named(&name).and_then(|class| {
            if class.flags.contains(ClassAccessFlags::ABSTRACT) || is_inner(class) {
                return Ok(());
            }
            add(classes, &[class], &dotted(&name), false, &mut tests)
        });
        if let Err(error) = added
            && may_hold_tests(classes, &name)
        {
            tests.push(whole_class(dotted(&name), error));
        }
    }
    tests.sort_by(|one, other| one.name.cmp(&other.name));
    tests
}

/// Adds the tests of the last class of `nest`, and of the classes within it.
fn add(
    classes: &Classes,
    nest: &[&'static Class],
    prefix: &str,
    is_disabled: bool,
    tests: &mut Vec<Test>,
) -> Linked<()> {
    let hierarchy = Hierarchy::of(classes, nest[nest.len() - 1])?;
    let is_disabled = |framework| is_disabled || hierarchy.has_own(framework, disabler(framework));
    let found: Vec<_> =
        hierarchy.methods.iter().filter_map(|it| Some((it, kind_of(&hierarchy, it)?))).collect();
    for (declared, kind) in &found {
        let member = declared.method.member;
        let is_overloaded =
            found.iter().filter(|it| it.0.method.member.name == member.name).count() > 1;
        let descriptor = if is_overloaded { member.descriptor } else { "" };
        let framework = match kind {
            Ok(Kind::JUnit4) => Some(Framework::JUnit4),
            Ok(Kind::Jupiter | Kind::FuzzTest) => Some(Framework::Jupiter),
            Ok(Kind::Property) => Some(Framework::Jqwik),
            _ => None,
        };
        tests.push(Test {
            name: format!("{prefix}.{}{descriptor}", member.name),
            is_disabled: framework
                .is_some_and(|it| is_disabled(it) || declared.annotations.has(it, disabler(it))),
            nest: nest.to_vec(),
            method: kind.clone().map(|kind| (kind, declared.method)),
        });
    }
    if found.is_empty()
        && let Some(error) = foreign_runner(&hierarchy)
    {
        tests.push(whole_class(prefix.to_owned(), error));
    }
    for (inner, own_name) in inner_classes(classes, &hierarchy)? {
        let within = Hierarchy::of(classes, inner)?;
        let framework = if within.inherited(Framework::Jupiter, "Nested").is_some() {
            Framework::Jupiter
        } else if within.inherited(Framework::Jqwik, "Group").is_some() {
            Framework::Jqwik
        } else {
            continue;
        };
        if !nest.iter().any(|class| class.id == inner.id) {
            let (nest, prefix) = ([nest, &[inner]].concat(), format!("{prefix}.{own_name}"));
            add(classes, &nest, &prefix, is_disabled(framework), tests)?;
        }
    }
    Ok(())
}

fn disabler(framework: Framework) -> &'static str {
    if framework == Framework::JUnit4 { "Ignore" } else { "Disabled" }
}

/// `None` if the method is no test.
fn kind_of(hierarchy: &Hierarchy, declared: &Declared) -> Option<Linked<Kind>> {
    let (member, flags) = (declared.method.member, declared.method.flags);
    let is_test_case = hierarchy.class.lineage().any(|it| it.name == "junit/framework/TestCase")
        && hierarchy.inherited(Framework::JUnit4, "RunWith").is_none();
    let is_public_test = member.name.starts_with("test")
        && member.descriptor == "()V"
        && flags.contains(Flags::PUBLIC);
    let kind = match declared.marker() {
        // JUnit 4 runs such a class by the rules of JUnit 3.
        Some((_, Some(Kind::JUnit4))) | None if is_test_case && is_public_test => Kind::JUnit3,
        Some((marker, Some(Kind::JUnit4))) if is_test_case => {
            return Some(Err(not_understood(format!("@{} in a TestCase", marker.name))));
        }
        Some((_, Some(kind))) => kind,
        Some((marker, None)) if marker.framework == Framework::TestNg => {
            return Some(Err(not_understood("TestNG")));
        }
        Some((marker, None)) => return Some(Err(marker.not_understood())),
        None if member.name == "fuzzerTestOneInput" && flags.contains(Flags::STATIC) => {
            Kind::FuzzTarget
        }
        None => return None,
    };
    let mut shadows = hierarchy.methods.iter().filter(|other| other.shadows(declared));
    let is_replaced = match kind {
        Kind::JUnit4 => shadows.any(|other| other.marker().is_some()),
        _ => shadows.next().is_some(),
    };
    if is_replaced {
        None
    } else if kind != Kind::FuzzTarget && flags.intersects(Flags::PRIVATE | Flags::STATIC) {
        Some(Err("its framework does not run a test that is private or static".into()))
    } else {
        Some(Ok(kind))
    }
}

/// Why the class has tests of another kind than methods with annotations, if it does.
fn foreign_runner(hierarchy: &Hierarchy) -> Option<LinkError> {
    if hierarchy.inherited(Framework::TestNg, "Test").is_some() {
        return Some(not_understood("TestNG"));
    }
    let runner = hierarchy.inherited(Framework::JUnit4, "RunWith");
    let runner = runner.filter(|it| !it.text("value").is_some_and(|name| SUITES.contains(&name)));
    if let Some(runner) = runner {
        return Some(runner.not_understood());
    }
    let is_suite = hierarchy.inherited(Framework::Platform, "Suite").is_some();
    let is_testable = hierarchy.inherited(Framework::Platform, "Testable").is_some();
    (is_testable && !is_suite).then(|| not_understood("the engine that runs it"))
}

fn whole_class(name: String, error: LinkError) -> Test {
    Test { name, is_disabled: false, nest: Vec::new(), method: Err(error) }
}

/// For a class that cannot be linked. One of a library may lack a class that it never needs.
fn may_hold_tests(classes: &Classes, name: &str) -> bool {
    let Ok(Some((file, _))) = classes.loader.class(name) else { return true };
    let mut attributes = file.methods.iter().flat_map(|method| &method.attributes);
    name.contains("Test")
        || file.methods.iter().any(|method| method.name == "fuzzerTestOneInput")
        || attributes.any(|attribute| match &attribute.data {
            AttributeData::RuntimeVisibleAnnotations(annotations) => annotations.iter().any(|it| {
                is_in_library_package(descriptor::class_name(&it.type_descriptor.to_string()))
            }),
            _ => false,
        })
}

/// Whether an instance needs another around it.
fn is_inner(class: &Class) -> bool {
    class.nesting().is_some_and(|entry| !entry.access_flags.contains(InnerClassAccessFlags::STATIC))
}

/// The concrete ones that the class declares or inherits, each with its own name.
fn inner_classes(
    classes: &Classes,
    hierarchy: &Hierarchy,
) -> Linked<Vec<(&'static Class, descriptor::Name)>> {
    let mut found = Vec::new();
    for (outer, _) in &hierarchy.types {
        for attribute in outer.file.into_iter().flat_map(|file| &file.attributes) {
            let AttributeData::InnerClasses(entries) = &attribute.data else { continue };
            for entry in entries {
                let excluded = InnerClassAccessFlags::STATIC | InnerClassAccessFlags::ABSTRACT;
                if entry.outer_class_info.as_deref() == Some(outer.name)
                    && !entry.access_flags.intersects(excluded)
                    && let Some(name) = &entry.inner_name
                {
                    found.push((classes.named(&entry.inner_class_info)?, &**name));
                }
            }
        }
    }
    Ok(found)
}

fn dotted(class: &str) -> String {
    class.replace(['/', '$'], ".")
}
