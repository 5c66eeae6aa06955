//! Descriptors (JVMS 4.3), kept as the text that a class file gives them in.

use allpaths_ir::{Format, Scalar, Width};

/// A binary name, a member's name or a descriptor.
pub(crate) type Name = &'static str;

pub(crate) const OBJECT: Name = "Ljava/lang/Object;";
pub(crate) const STRING: Name = "Ljava/lang/String;";

/// A reference is a pointer of this width.
pub(crate) const REFERENCE: Width = Width::W32;

pub(crate) struct Primitive {
    pub descriptor: Name,
    pub keyword: Name,
    pub scalar: Scalar,
    /// The class of its boxes, and the descriptors of the methods that box and unbox it.
    pub wrapper: Name,
    pub value_of: Name,
    pub unbox: (Name, Name),
}

macro_rules! primitives {
    ($($descriptor:literal $keyword:literal $wrapper:literal $scalar:expr,)*) => {
        &[$(Primitive {
            descriptor: $descriptor,
            keyword: $keyword,
            scalar: $scalar,
            wrapper: concat!("java/lang/", $wrapper),
            value_of: concat!("(", $descriptor, ")Ljava/lang/", $wrapper, ";"),
            unbox: (concat!($keyword, "Value"), concat!("()", $descriptor)),
        }),*]
    };
}

const PRIMITIVES: &[Primitive] = primitives! {
    "Z" "boolean" "Boolean" Scalar::Bool,
    "B" "byte" "Byte" Scalar::Signed(Width::W8),
    "C" "char" "Character" Scalar::Character { width: Width::W16, signed: false },
    "S" "short" "Short" Scalar::Signed(Width::W16),
    "I" "int" "Integer" Scalar::Signed(Width::W32),
    "J" "long" "Long" Scalar::Signed(Width::W64),
    "F" "float" "Float" Scalar::Float(Format::Single),
    "D" "double" "Double" Scalar::Float(Format::Double),
};

pub(crate) fn primitive(descriptor: &str) -> Option<&'static Primitive> {
    PRIMITIVES.iter().find(|primitive| primitive.descriptor == descriptor)
}

/// The primitive that a class is the box of.
pub(crate) fn unboxed(class: &str) -> Option<&'static Primitive> {
    PRIMITIVES.iter().find(|primitive| primitive.wrapper == class)
}

/// In a register or a slot.
pub(crate) fn width(descriptor: &str) -> Width {
    if matches!(descriptor, "J" | "D") { Width::W64 } else { Width::W32 }
}

/// In an array.
pub(crate) fn element_width(descriptor: &str) -> Width {
    primitive(descriptor).map_or(REFERENCE, |primitive| primitive.scalar.width().max(Width::W8))
}

/// A class is named as in a constant pool, or by its keyword if it is primitive.
pub(crate) fn class_name(descriptor: &str) -> &str {
    let named = descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';'));
    let keyword = if descriptor == "V" {
        Some("void")
    } else {
        primitive(descriptor).map(|found| found.keyword)
    };
    named.or(keyword).unwrap_or(descriptor)
}

/// The inverse of [`class_name`].
pub(crate) fn of_class(name: &str) -> String {
    match PRIMITIVES.iter().find(|primitive| primitive.keyword == name) {
        Some(primitive) => primitive.descriptor.to_owned(),
        None if name == "void" => "V".to_owned(),
        None if name.starts_with('[') => name.to_owned(),
        None => format!("L{name};"),
    }
}

pub(crate) fn is_primitive_class(name: &str) -> bool {
    name == "void" || PRIMITIVES.iter().any(|primitive| primitive.keyword == name)
}

/// A class as the source writes it: `java.util.Map$Entry[]`.
pub(crate) fn source_name(class: &str) -> String {
    match class.strip_prefix('[') {
        Some(component) => source_name(class_name(component)) + "[]",
        None => class.replace('/', "."),
    }
}

/// Without its package and the classes around it.
pub(crate) fn simple_name(class: &str) -> &str {
    class.rsplit(['/', '.', '$']).next().unwrap_or(class)
}

/// As in `an Integer`.
pub(crate) fn with_article(class: &str) -> String {
    let name = source_name(class);
    let name = simple_name(&name);
    format!("{} {name}", if name.starts_with(['A', 'E', 'I', 'O', 'i']) { "an" } else { "a" })
}

/// The descriptors of a method's parameters.
pub(crate) fn parameters(method: &str) -> impl Iterator<Item = &str> {
    let mut rest = method.get(1..).unwrap_or_default();
    std::iter::from_fn(move || {
        let element = rest.trim_start_matches('[');
        let length = if element.starts_with('L') { element.find(';')? + 1 } else { 1 };
        let (first, others) = rest.split_at_checked(rest.len() - element.len() + length)?;
        (first != ")").then(|| {
            rest = others;
            first
        })
    })
}

pub(crate) fn result(method: &str) -> &str {
    method.rsplit(')').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_method_splits_into_its_types() {
        let method = "(I[[JLa/B;[La/C;Z)[D";
        assert_eq!(parameters(method).collect::<Vec<_>>(), ["I", "[[J", "La/B;", "[La/C;", "Z"]);
        assert_eq!(result(method), "[D");
        assert_eq!(parameters("()V").count(), 0);
    }

    #[test]
    fn classes_and_descriptors_correspond() {
        for (descriptor, source) in
            [("I", "int"), ("V", "void"), ("La/B;", "a.B"), ("[[La/B;", "a.B[][]")]
        {
            assert_eq!(of_class(class_name(descriptor)), descriptor);
            assert_eq!(source_name(class_name(descriptor)), source);
        }
    }
}
