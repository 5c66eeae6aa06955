//! The annotations of the test frameworks, wherever they stand: directly on an element, or on an
//! annotation of the user's that does.

use crate::{
    classes::{Classes, LinkError, Linked},
    descriptor::{self, Name},
};
use cafebabe::{
    attributes::{self, AnnotationElementValue as Element, AttributeData, AttributeInfo},
    descriptors::FieldType,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    JUnit4,
    Jupiter,
    /// The JUnit Platform, on which any engine may run.
    Platform,
    Jqwik,
    Jazzer,
    TestNg,
}

/// The first that fits counts.
const PACKAGES: [(&str, Framework); 6] = [
    ("org/junit/jupiter/", Framework::Jupiter),
    ("org/junit/platform/", Framework::Platform),
    ("org/junit/", Framework::JUnit4),
    ("net/jqwik/", Framework::Jqwik),
    ("com/code_intelligence/jazzer/", Framework::Jazzer),
    ("org/testng/", Framework::TestNg),
];

pub(super) fn not_understood(what: impl std::fmt::Display) -> LinkError {
    format!("{what} is not understood").into()
}

#[derive(Clone, Copy)]
pub(super) struct Annotation {
    pub framework: Framework,
    /// Without its package or its outer class.
    pub name: Name,
    parsed: &'static attributes::Annotation<'static>,
}

impl Annotation {
    /// The values of an array, or the one value of another element. A class file leaves defaults
    /// out, so those have none.
    pub fn values(self, element: &str) -> &'static [Element<'static>] {
        match self.parsed.elements.iter().find(|it| it.name == element).map(|it| &it.value) {
            Some(Element::ArrayValue(values)) => values,
            Some(value) => std::slice::from_ref(value),
            None => &[],
        }
    }

    /// The names of the elements that are given.
    pub fn elements(self) -> impl Iterator<Item = Name> {
        self.parsed.elements.iter().map(|element| &*element.name)
    }

    /// Fails if another element is given.
    pub fn allow_elements(self, known: &[&str]) -> Linked<()> {
        match self.elements().find(|element| !known.contains(element)) {
            Some(other) => Err(not_understood(format!("`{other}` of @{}", self.name))),
            None => Ok(()),
        }
    }

    /// Strings, and the names of enum constants and of classes.
    pub fn texts(self, element: &str) -> impl Iterator<Item = Name> {
        self.values(element).iter().filter_map(|value| match value {
            Element::StringConstant(text) | Element::EnumConstant { const_name: text, .. } => {
                Some(&**text)
            }
            Element::ClassLiteral { class_name } => Some(descriptor::class_name(class_name)),
            _ => None,
        })
    }

    pub fn text(self, element: &str) -> Option<Name> {
        self.texts(element).next()
    }

    pub fn integers(self, element: &str) -> impl Iterator<Item = i64> {
        self.values(element).iter().filter_map(|value| match *value {
            Element::BooleanConstant(number)
            | Element::ByteConstant(number)
            | Element::CharConstant(number)
            | Element::ShortConstant(number)
            | Element::IntConstant(number) => Some(number.into()),
            Element::LongConstant(number) => Some(number),
            _ => None,
        })
    }

    pub fn integer(self, element: &str) -> Option<i64> {
        self.integers(element).next()
    }

    pub fn flag(self, element: &str) -> Option<bool> {
        self.integer(element).map(|number| number != 0)
    }

    pub fn real(self, element: &str) -> Option<f64> {
        match *self.values(element) {
            [Element::FloatConstant(number)] => Some(number.into()),
            [Element::DoubleConstant(number)] => Some(number),
            _ => None,
        }
    }

    pub fn not_understood(self) -> LinkError {
        let classes = self.values("value").iter().filter_map(|value| match value {
            Element::ClassLiteral { class_name } => Some(descriptor::class_name(class_name)),
            _ => None,
        });
        let classes: Vec<_> = classes.map(descriptor::source_name).collect();
        match classes.is_empty() {
            true => not_understood(format!("@{}", self.name)),
            false => not_understood(format!("@{}({})", self.name, classes.join(", "))),
        }
    }
}

/// Those of one element.
#[derive(Clone, Default)]
pub(super) struct Annotations {
    found: Vec<Annotation>,
    /// Why the class of another annotation cannot be read. It may stand for any of a framework's.
    unreadable: Option<LinkError>,
}

impl Annotations {
    /// `owner` is the class that has the element.
    pub fn of(
        classes: &Classes,
        owner: Name,
        attributes: &'static [AttributeInfo<'static>],
    ) -> Annotations {
        Annotations::from_parsed(classes, owner, visible(attributes))
    }

    pub fn from_parsed(
        classes: &Classes,
        owner: Name,
        parsed: impl IntoIterator<Item = &'static attributes::Annotation<'static>>,
    ) -> Annotations {
        let (mut annotations, mut seen) = (Annotations::default(), Vec::new());
        for annotation in parsed {
            annotations.add(classes, owner, annotation, &mut seen);
        }
        annotations
    }

    fn add(
        &mut self,
        classes: &Classes,
        owner: Name,
        parsed: &'static attributes::Annotation<'static>,
        seen: &mut Vec<Name>,
    ) {
        let FieldType::Object(class) = &parsed.type_descriptor.field_type else { return };
        let class: Name = class;
        let repeated = repeated(parsed);
        for inner in &repeated {
            self.add(classes, owner, inner, seen);
        }
        if let Some(&(_, framework)) = PACKAGES.iter().find(|it| class.starts_with(it.0)) {
            if repeated.is_empty() {
                let name = class.rsplit(['/', '$']).next().unwrap_or(class);
                self.found.push(Annotation { framework, name, parsed });
            }
        } else if !class.starts_with("java/") && !seen.contains(&class) {
            seen.push(class);
            classes.note_use(class, owner);
            match classes.named(class) {
                Ok(class) => {
                    for meta in class.file.into_iter().flat_map(|file| visible(&file.attributes)) {
                        self.add(classes, class.name, meta, seen);
                    }
                }
                Err(error) => self.unreadable = Some(error),
            }
        }
    }

    pub fn all(&self, framework: Framework) -> impl Iterator<Item = Annotation> {
        self.found.iter().copied().filter(move |annotation| annotation.framework == framework)
    }

    pub fn get(&self, framework: Framework, name: &str) -> Option<Annotation> {
        self.all(framework).find(|annotation| annotation.name == name)
    }

    pub fn has(&self, framework: Framework, name: &str) -> bool {
        self.get(framework, name).is_some()
    }

    /// Fails if there is another annotation of this framework. It ignores those of the others.
    pub fn allow(&self, framework: Framework, known: &[&[&str]]) -> Linked<()> {
        if let Some(error) = &self.unreadable {
            return Err(error.clone());
        }
        let is_known = |name| known.iter().any(|names| names.contains(&name));
        match self.all(framework).find(|annotation| !is_known(annotation.name)) {
            Some(other) => Err(other.not_understood()),
            None => Ok(()),
        }
    }
}

fn visible(
    attributes: &'static [AttributeInfo<'static>],
) -> impl Iterator<Item = &'static attributes::Annotation<'static>> {
    attributes.iter().flat_map(|attribute| match &attribute.data {
        AttributeData::RuntimeVisibleAnnotations(annotations) => &annotations[..],
        _ => &[],
    })
}

/// What the annotation holds, if it is the container of a repeated one.
fn repeated(
    container: &'static attributes::Annotation<'static>,
) -> Vec<&'static attributes::Annotation<'static>> {
    let [attributes::AnnotationElement { value: Element::ArrayValue(values), .. }] =
        &container.elements[..]
    else {
        return Vec::new();
    };
    let inner = values.iter().filter_map(|value| match value {
        Element::AnnotationValue(annotation) => Some(annotation),
        _ => None,
    });
    inner.collect()
}
