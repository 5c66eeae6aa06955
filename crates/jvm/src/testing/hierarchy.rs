//! A test class with all that it inherits, and the annotations of its members.

use super::{
    annotations::{Annotation, Annotations, Framework, not_understood},
    plan::{Argument, Call, Step},
};
use crate::{
    classes::{Class, Classes, Field, Linked, Method},
    descriptor,
    load::Origin,
};
use cafebabe::{
    MethodAccessFlags as Flags,
    attributes::{AttributeData, AttributeInfo, TypeAnnotation, TypeAnnotationTarget},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    JUnit3,
    JUnit4,
    Jupiter,
    /// jqwik's properties and examples.
    Property,
    /// Jazzer's `@FuzzTest`.
    FuzzTest,
    /// Jazzer's `fuzzerTestOneInput`.
    FuzzTarget,
}

/// The methods with these annotations are tests. For some, the kind is not understood.
const MARKERS: [(Framework, &str, Option<Kind>); 12] = [
    (Framework::Jazzer, "FuzzTest", Some(Kind::FuzzTest)),
    (Framework::Jupiter, "Test", Some(Kind::Jupiter)),
    (Framework::Jupiter, "ParameterizedTest", Some(Kind::Jupiter)),
    (Framework::Jupiter, "RepeatedTest", Some(Kind::Jupiter)),
    (Framework::Jupiter, "TestFactory", Some(Kind::Jupiter)),
    (Framework::JUnit4, "Test", Some(Kind::JUnit4)),
    (Framework::Jqwik, "Property", Some(Kind::Property)),
    (Framework::Jqwik, "Example", Some(Kind::Property)),
    (Framework::Jupiter, "TestTemplate", None),
    (Framework::JUnit4, "Theory", None),
    (Framework::Platform, "Testable", None),
    (Framework::TestNg, "Test", None),
];

pub(crate) struct Test {
    /// Such as `shop.CartTest.adds`.
    pub name: String,
    pub is_disabled: bool,
    /// The class and those around it, from the outermost.
    pub(super) nest: Vec<&'static Class>,
    pub(super) method: Linked<(Kind, &'static Method)>,
}

impl Test {
    pub(super) fn case<'a>(&self, classes: &'a Classes) -> Linked<(Kind, Case<'a>)> {
        let (kind, method) = self.method.clone()?;
        let levels = self.nest.iter().map(|class| Hierarchy::of(classes, class));
        let levels = levels.collect::<Linked<Vec<_>>>()?;
        let mut declared = levels.iter().flat_map(|level| &level.methods);
        let test = declared.find(|it| it.method.member == method.member);
        let test = test.expect("the test was found in this hierarchy").clone();
        Ok((kind, Case { classes, levels, test }))
    }
}

/// All that a plan is made from.
pub(super) struct Case<'a> {
    pub classes: &'a Classes,
    /// Never empty.
    pub levels: Vec<Hierarchy>,
    pub test: Declared,
}

impl Case<'_> {
    pub fn innermost(&self) -> usize {
        self.levels.len() - 1
    }

    pub fn has_other_tests(&self) -> bool {
        let methods = self.levels.iter().flat_map(|level| &level.methods);
        methods.filter(|it| it.marker().is_some()).count() > 1
    }

    /// With no arguments yet.
    pub fn call(&self) -> Call {
        Call::new(self.innermost(), self.test.method)
    }

    pub fn parameters(&self) -> impl Iterator<Item = descriptor::Name> {
        descriptor::parameters(self.test.method.member.descriptor)
    }

    /// Makes the instance of a level by the constructor that takes nothing but the instance around
    /// it.
    pub fn construct(&self, level: usize) -> Linked<Step> {
        let constructor = self.levels[level].constructor()?;
        let arguments = Vec::from_iter(level.checked_sub(1).map(Argument::Instance));
        if descriptor::parameters(constructor.member.descriptor).count() != arguments.len() {
            let class = descriptor::source_name(constructor.member.class);
            return Err(not_understood(format!("a parameter of the constructor of {class}")));
        }
        Ok(Step::Call(Call { level, method: constructor, arguments }))
    }
}

#[derive(Clone)]
pub(super) struct Declared {
    pub method: &'static Method,
    pub annotations: Annotations,
    /// The place of its class in the hierarchy, from the top.
    pub depth: usize,
    attributes: &'static [AttributeInfo<'static>],
}

impl Declared {
    /// The annotation that makes it a test, and of which kind.
    pub fn marker(&self) -> Option<(Annotation, Option<Kind>)> {
        let find = |&(framework, name, kind)| Some((self.annotations.get(framework, name)?, kind));
        MARKERS.iter().find_map(find)
    }

    pub fn parameter_annotations(&self, classes: &Classes, index: usize) -> Annotations {
        let parsed = self.attributes.iter().filter_map(|attribute| match &attribute.data {
            AttributeData::RuntimeVisibleParameterAnnotations(all) => all.get(index),
            _ => None,
        });
        let parsed = parsed.flat_map(|parameter| &parameter.annotations);
        Annotations::from_parsed(classes, self.method.member.class, parsed)
    }

    /// Those on a parameter's type, or on a part of it.
    pub fn type_annotations(&self, parameter: usize) -> Vec<&'static TypeAnnotation<'static>> {
        let all = self.attributes.iter().flat_map(|attribute| match &attribute.data {
            AttributeData::RuntimeVisibleTypeAnnotations(all) => &all[..],
            _ => &[],
        });
        let is_own = |annotation: &&TypeAnnotation| match annotation.target_type {
            TypeAnnotationTarget::FormalParameter { index } => usize::from(index) == parameter,
            _ => false,
        };
        all.filter(is_own).collect()
    }

    /// The generic signature, or else the descriptor.
    pub fn signature(&self) -> descriptor::Name {
        let generic = self.attributes.iter().find_map(|attribute| match &attribute.data {
            AttributeData::Signature(signature) => Some(&**signature),
            _ => None,
        });
        generic.unwrap_or(self.method.member.descriptor)
    }

    /// Whether it is further down than `other`, and has the same name and parameters.
    pub fn shadows(&self, other: &Declared) -> bool {
        let [own, others] = [self, other].map(|it| it.method.member);
        self.depth > other.depth
            && own.name == others.name
            && descriptor::parameters(own.descriptor).eq(descriptor::parameters(others.descriptor))
    }

    fn overrides(&self, other: &Declared) -> bool {
        let package = |it: &Declared| it.method.member.class.rsplit_once('/').map(|split| split.0);
        let is_exported = other.method.flags.intersects(Flags::PUBLIC | Flags::PROTECTED);
        self.shadows(other)
            && !other.method.flags.intersects(Flags::PRIVATE | Flags::STATIC)
            && (is_exported || package(self) == package(other))
    }
}

pub(super) struct Hierarchy {
    pub class: &'static Class,
    /// The class and the user's types above it. Each comes after its own supertypes.
    pub types: Vec<(&'static Class, Annotations)>,
    pub fields: Vec<(&'static Field, Annotations)>,
    /// In the order of their types, and within one in the order that JUnit gives them.
    pub methods: Vec<Declared>,
}

impl Hierarchy {
    pub fn of(classes: &Classes, class: &'static Class) -> Linked<Hierarchy> {
        let (types, fields, methods) = Default::default();
        let mut hierarchy = Hierarchy { class, types, fields, methods };
        hierarchy.add(classes, class, &mut Vec::new())?;
        Ok(hierarchy)
    }

    fn add(
        &mut self,
        classes: &Classes,
        class: &'static Class,
        seen: &mut Vec<descriptor::Name>,
    ) -> Linked<()> {
        let Some(file) = class.file else { return Ok(()) };
        if class.origin != Origin::User || seen.contains(&class.name) {
            return Ok(());
        }
        seen.push(class.name);
        if let Some(superclass) = class.superclass {
            self.add(classes, superclass, seen)?;
        }
        for interface in class.interfaces.iter().filter(|name| !name.starts_with("java/")) {
            self.add(classes, classes.named(interface)?, seen)?;
        }
        let annotations = |attributes| Annotations::of(classes, class.name, attributes);
        let (depth, first) = (self.types.len(), self.methods.len());
        self.types.push((class, annotations(&file.attributes)));
        for (field, parsed) in class.fields.iter().zip(&file.fields) {
            self.fields.push((field, annotations(&parsed.attributes)));
        }
        for (method, parsed) in class.methods.iter().zip(&file.methods) {
            if !method.flags.contains(Flags::SYNTHETIC) {
                let (annotations, attributes) =
                    (annotations(&parsed.attributes), &parsed.attributes);
                self.methods.push(Declared { method, annotations, depth, attributes });
            }
        }
        self.methods[first..].sort_by_key(|it| {
            let name = it.method.member.name;
            (hash_code(name), name)
        });
        Ok(())
    }

    /// Those of the class itself.
    pub fn has_own(&self, framework: Framework, name: &str) -> bool {
        self.types.last().is_some_and(|(_, annotations)| annotations.has(framework, name))
    }

    /// The nearest, on the class or above it.
    pub fn inherited(&self, framework: Framework, name: &str) -> Option<Annotation> {
        self.types.iter().rev().find_map(|(_, annotations)| annotations.get(framework, name))
    }

    /// Whether JUnit 5 makes one instance for all invocations.
    pub fn shares_instance(&self) -> bool {
        let lifecycle = self.inherited(Framework::Jupiter, "TestInstance");
        lifecycle.is_some_and(|it| it.text("value") == Some("PER_CLASS"))
    }

    /// Fails if the framework has another annotation on a type, a field, or a method that is no
    /// test.
    pub fn allow(
        &self,
        framework: Framework,
        on_types: &[&[&str]],
        on_fields: &[&[&str]],
        on_methods: &[&[&str]],
    ) -> Linked<()> {
        self.types.iter().try_for_each(|it| it.1.allow(framework, on_types))?;
        self.fields.iter().try_for_each(|it| it.1.allow(framework, on_fields))?;
        let mut others = self.methods.iter().filter(|it| it.marker().is_none());
        others.try_for_each(|it| it.annotations.allow(framework, on_methods))
    }

    pub fn constructor(&self) -> Linked<&'static Method> {
        let is_constructor =
            |it: &&Method| it.member.name == "<init>" && !it.flags.contains(Flags::SYNTHETIC);
        match Vec::from_iter(self.class.methods.iter().filter(is_constructor))[..] {
            [constructor] => Ok(constructor),
            _ => {
                let class = descriptor::source_name(self.class.name);
                Err(format!("{class} needs exactly one constructor to be a test class").into())
            }
        }
    }

    /// The method of this name that has no parameters, from the bottom up.
    pub fn method(&self, name: &str) -> Option<&'static Method> {
        let mut methods = self.methods.iter().rev().map(|it| it.method);
        methods.find(|it| it.member.name == name && it.member.descriptor.starts_with("()"))
    }

    pub fn is_overridden(&self, declared: &Declared) -> bool {
        self.methods.iter().any(|other| other.overrides(declared))
    }

    /// The methods with one of these annotations, from the top down. In JUnit 4 a method that
    /// overrides one runs in its place. Elsewhere it runs only if it has the annotation too.
    pub fn annotated(&self, framework: Framework, names: &[&str]) -> Linked<Vec<&Declared>> {
        let is_marked =
            |it: &&Declared| names.iter().any(|name| it.annotations.has(framework, name));
        let mut found = Vec::new();
        for declared in self.methods.iter().filter(is_marked) {
            let mut shadows = self.methods.iter().filter(|other| other.shadows(declared));
            if framework == Framework::JUnit4 {
                if !shadows.any(|it| is_marked(&it)) {
                    found.push(declared);
                }
            } else if shadows.next().is_none() {
                found.push(declared);
            } else if !self.is_overridden(declared) {
                // Whether it runs depends on the version of JUnit.
                return Err(not_understood(format!("hiding {}", declared.method.member)));
            }
        }
        Ok(found)
    }

    /// Calls of the methods that come before a test, from the top down.
    pub fn before(&self, level: usize, framework: Framework, names: &[&str]) -> Linked<Vec<Step>> {
        let mut methods = self.annotated(framework, names)?;
        if framework == Framework::JUnit4 {
            methods.reverse();
            methods.sort_by_key(|it| it.depth);
        }
        methods.into_iter().map(|it| lifecycle_call(level, it.method)).collect()
    }

    /// Calls of the methods that come after a test, from the bottom up.
    pub fn after(&self, level: usize, framework: Framework, names: &[&str]) -> Linked<Vec<Step>> {
        let mut methods = self.annotated(framework, names)?;
        methods.sort_by_key(|it| std::cmp::Reverse(it.depth));
        methods.into_iter().map(|it| lifecycle_call(level, it.method)).collect()
    }
}

fn lifecycle_call(level: usize, method: &'static Method) -> Linked<Step> {
    if !method.member.descriptor.starts_with("()") {
        return Err(not_understood(format!("a parameter of {}", method.member)));
    }
    Ok(Step::Call(Call::new(level, method)))
}

/// Fails unless the methods that the steps call are all static, or else all not.
pub(super) fn require_static(steps: Vec<Step>, is_static: bool) -> Linked<Vec<Step>> {
    for step in &steps {
        if let Step::Call(Call { method, .. }) = step
            && method.is_static() != is_static
        {
            let not = if is_static { "" } else { " not" };
            return Err(format!("{} must{not} be static", method.member).into());
        }
    }
    Ok(steps)
}

/// Java's `String.hashCode`.
fn hash_code(text: &str) -> i32 {
    text.encode_utf16().fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
