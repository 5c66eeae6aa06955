//! Generic signatures (JVMS 4.7.9.1), kept as text.
//!
//! In a *type*, each wildcard and each variable has been replaced: by what it is bound to, by its
//! bound, or by [`VARIABLE`].

use crate::{
    classes::{Class, Method},
    descriptor::{self, Name, OBJECT},
};
use cafebabe::attributes::{AttributeData, AttributeInfo};

/// Stands for every type variable that has no bound.
pub(crate) const VARIABLE: Name = "T;";

#[derive(Clone, Default)]
pub(super) struct Bindings(Vec<(String, String)>);

/// The first signature in the text, and the rest.
fn split(text: &str) -> (&str, &str) {
    let start = text.len() - text.trim_start_matches(['[', '+', '-']).len();
    if !text[start..].starts_with(['L', 'T']) {
        return text.split_at_checked(start + 1).unwrap_or((text, ""));
    }
    let mut depth = 0;
    let is_end = |character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == ';' && depth == 0
    };
    text.split_at(text.find(is_end).map_or(text.len(), |end| end + 1))
}

/// Those up to a closing bracket.
fn list(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (first, rest) = split(text);
        text = rest;
        (!first.is_empty() && !first.starts_with([')', '>'])).then_some(first)
    })
}

/// As a descriptor.
pub(crate) fn erasure(ty: &str) -> String {
    let element = ty.trim_start_matches('[');
    if element.starts_with('T') {
        return format!("{}{OBJECT}", &ty[..ty.len() - element.len()]);
    }
    let mut depth = 0;
    let is_outside = |character: &char| {
        depth += i32::from(*character == '<') - i32::from(*character == '>');
        depth == 0 && *character != '>'
    };
    ty.chars().filter(is_outside).collect::<String>().replace('.', "$")
}

pub(super) fn arguments(ty: &str) -> Vec<&str> {
    ty.split_once('<').map_or_else(Vec::new, |(_, rest)| list(rest).collect())
}

fn signature_in(attributes: &'static [AttributeInfo<'static>]) -> Option<Name> {
    attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::Signature(signature) => Some(&**signature),
        _ => None,
    })
}

/// The variables that a signature declares, each with its first bound other than `Object`.
fn variables(signature: &str) -> Vec<(&str, Option<&str>)> {
    let (mut found, mut rest) = (Vec::new(), signature.strip_prefix('<').unwrap_or(">"));
    while let Some(colon) = rest.find(':').filter(|_| !rest.starts_with('>')) {
        let (name, mut first) = (&rest[..colon], None);
        rest = &rest[colon..];
        while rest.starts_with(':') {
            let bound;
            (bound, rest) = split(rest.trim_start_matches(':'));
            first = first.or(Some(bound).filter(|it| *it != OBJECT));
        }
        found.push((name, first));
    }
    found
}

fn variables_of(class: &Class) -> Vec<(Name, Option<Name>)> {
    variables(class.file.and_then(|file| signature_in(&file.attributes)).unwrap_or_default())
}

pub(super) fn count_variables(class: &Class) -> usize {
    variables_of(class).len()
}

impl Bindings {
    /// Those of the class's variables, in an object of this type.
    pub fn of(class: &Class, ty: &str) -> Bindings {
        let (mut bindings, given) = (Bindings::default(), arguments(ty));
        for (index, (name, bound)) in variables_of(class).into_iter().enumerate() {
            bindings.bind(name, bound, given.get(index).copied());
        }
        bindings
    }

    fn bind(&mut self, name: &str, bound: Option<&str>, given: Option<&str>) {
        let ty = match (given.filter(|it| ![VARIABLE, OBJECT].contains(it)), bound) {
            (Some(given), _) => given.to_owned(),
            (None, Some(other)) if other.starts_with('T') => self.resolve(other),
            (None, Some(bound)) => erasure(bound),
            (None, None) => given.unwrap_or(VARIABLE).to_owned(),
        };
        self.0.push((name.to_owned(), ty));
    }

    fn resolve(&self, signature: &str) -> String {
        let signature = signature.trim_start_matches(['+', '-']);
        if let Some(element) = signature.strip_prefix('[') {
            return format!("[{}", self.resolve(element));
        }
        if signature == "*" || signature.starts_with('T') {
            let name = signature[1..].trim_end_matches(';');
            return self.0.iter().rfind(|it| it.0 == name).map_or(VARIABLE, |it| &it.1).to_owned();
        }
        let resolved: String =
            arguments(signature).into_iter().map(|it| self.resolve(it)).collect();
        let erased = erasure(signature);
        if resolved.is_empty() {
            return erased;
        }
        format!("{}<{resolved}>;", erased.trim_end_matches(';'))
    }

    /// The types of a method's parameters, and that of its result. `wanted` is the type that the
    /// result should have.
    pub fn types_of(&self, class: &Class, method: &Method, wanted: &str) -> (Vec<String>, String) {
        let erased = method.member.descriptor;
        let signature = class.declaration_of(method).and_then(|it| signature_in(&it.attributes));
        let signature = signature.unwrap_or(erased);
        let (given, result) = signature.split_once(')').unwrap_or_default();
        let (result, mut bindings) = (split(result).0, self.clone());
        for (name, bound) in variables(signature) {
            let place = arguments(result).iter().position(|it| *it == format!("T{name};"));
            bindings.bind(name, bound, place.and_then(|at| arguments(wanted).get(at).copied()));
        }
        let mut parameters: Vec<_> = list(given.split_once('(').unwrap_or_default().1).collect();
        // A signature leaves out the parameters that javac adds.
        if parameters.len() != descriptor::parameters(erased).count() {
            parameters = descriptor::parameters(erased).collect();
        }
        (parameters.into_iter().map(|it| bindings.resolve(it)).collect(), bindings.resolve(result))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_and_wildcards_are_replaced() {
        let mut bindings = Bindings::default();
        let declared = "<K::La/Key<TK;>;V:Ljava/lang/Object;W:TK;>()V";
        for (name, bound) in variables(declared) {
            bindings.bind(name, bound, None);
        }
        assert_eq!(bindings.resolve("La/Map<-TK;La/List<+[TV;>;*TW;>;"), {
            "La/Map<La/Key;La/List<[T;>;T;La/Key;>;"
        });
    }

    #[test]
    fn erasure_gives_the_descriptor() {
        assert_eq!(erasure("[La/Outer<La/B<T;>;>.Inner<T;>;"), "[La/Outer$Inner;");
        assert_eq!(erasure("[[T;"), "[[Ljava/lang/Object;");
    }

    #[test]
    fn a_damaged_signature_gives_no_panic() {
        for text in ["", "[", "L", "La<", "<", "<T:", "<T::é", "é", "La<é>;"] {
            Bindings::default().resolve(text);
            variables(text);
        }
    }
}
