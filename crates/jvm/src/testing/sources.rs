//! The sources of a `@ParameterizedTest`'s arguments.

use super::{
    annotations::{Annotation, Framework::Jupiter, not_understood},
    csv::Format,
    hierarchy::{Case, Hierarchy},
    plan::{Call, Constant, Source},
};
use crate::{
    classes::{Linked, Member},
    descriptor::{self, Name},
};
use allpaths_ir::{Value, Width};
use cafebabe::{FieldAccessFlags, attributes::AnnotationElementValue as Element};

pub(super) const SOURCES: &[&str] = &[
    "CsvFileSource",
    "CsvSource",
    "EmptySource",
    "EnumSource",
    "FieldSource",
    "MethodSource",
    "NullAndEmptySource",
    "NullSource",
    "ValueSource",
];
/// The elements that both sources of CSV have.
const CSV_ELEMENTS: &[&str] = &[
    "delimiter",
    "delimiterString",
    "emptyValue",
    "ignoreLeadingAndTrailingWhitespace",
    "nullValues",
    "quoteCharacter",
    "useHeadersInDisplayName",
];

pub(super) fn of(case: &Case) -> Linked<Vec<Source>> {
    let first = case.parameters().next().unwrap_or(descriptor::OBJECT);
    let mut sources = Vec::new();
    for annotation in case.test.annotations.all(Jupiter) {
        let alone = |value| Source::Row(vec![value]);
        match annotation.name {
            "NullSource" => sources.push(alone(Constant::Null)),
            "EmptySource" => sources.push(alone(Constant::Empty(first))),
            "NullAndEmptySource" => {
                sources.extend([Constant::Null, Constant::Empty(first)].map(alone))
            }
            "ValueSource" => {
                let values = annotation.elements().flat_map(|name| annotation.values(name));
                sources.extend(values.filter_map(constant).map(alone));
            }
            "EnumSource" => {
                let constants = enum_constants(case, annotation, first)?;
                sources.extend(constants.into_iter().map(Constant::Field).map(alone));
            }
            "CsvSource" => sources.extend(csv_rows(annotation)?.into_iter().map(Source::Row)),
            "CsvFileSource" => {
                sources.extend(csv_files(case, annotation)?.into_iter().map(Source::Row))
            }
            "MethodSource" | "FieldSource" => {
                let mut names: Vec<_> = annotation.texts("value").collect();
                if names.is_empty() {
                    names.push("");
                }
                for name in names {
                    sources.push(member_source(case, annotation, name)?);
                }
            }
            _ => {}
        }
    }
    Ok(sources)
}

fn constant(element: &'static Element<'static>) -> Option<Constant> {
    let int = |ty, number: i32| Constant::Primitive(ty, Value::int(Width::W32, number as u64));
    let long = |ty, bits| Constant::Primitive(ty, Value::int(Width::W64, bits));
    Some(match *element {
        Element::BooleanConstant(number) => int("Z", number),
        Element::ByteConstant(number) => int("B", number),
        Element::CharConstant(number) => int("C", number),
        Element::ShortConstant(number) => int("S", number),
        Element::IntConstant(number) => int("I", number),
        Element::FloatConstant(number) => int("F", number.to_bits() as i32),
        Element::LongConstant(number) => long("J", number as u64),
        Element::DoubleConstant(number) => long("D", number.to_bits()),
        Element::StringConstant(ref text) => Constant::Text(text.to_string()),
        Element::ClassLiteral { ref class_name } => {
            Constant::Class(descriptor::class_name(class_name))
        }
        _ => return None,
    })
}

fn enum_constants(case: &Case, source: Annotation, parameter: Name) -> Linked<Vec<Member>> {
    source.allow_elements(&["value", "names", "mode"])?;
    let class = source.text("value").unwrap_or(descriptor::class_name(parameter));
    let fields = case.classes.named(class)?.fields.iter();
    let constants = fields.filter(|field| field.flags.contains(FieldAccessFlags::ENUM));
    let mut constants: Vec<_> = constants.map(|field| field.member).collect();
    let names: Vec<_> = source.texts("names").collect();
    let includes = match source.text("mode") {
        None | Some("INCLUDE") => true,
        Some("EXCLUDE") => false,
        Some(mode) => return Err(not_understood(format!("the mode {mode} of @EnumSource"))),
    };
    if let Some(name) = names.iter().find(|name| !constants.iter().any(|it| it.name == **name)) {
        return Err(format!("{} has no constant {name}", descriptor::source_name(class)).into());
    }
    constants.retain(|it| names.is_empty() || names.contains(&it.name) == includes);
    Ok(constants)
}

/// `name` is that of a member of the test's class, or `package.Class#member`. If it is empty, the
/// member has the name of the test.
fn member_source(case: &Case, source: Annotation, name: Name) -> Linked<Source> {
    let (level, named) = (case.innermost(), name.trim().trim_end_matches("()"));
    let other;
    let (class, own_name) = match named.split_once('#') {
        Some((class, own_name)) => {
            other = Hierarchy::of(case.classes, case.classes.named(&class.replace('.', "/"))?)?;
            (&other, own_name)
        }
        None if named.is_empty() => (&case.levels[level], case.test.method.member.name),
        None => (&case.levels[level], named),
    };
    let found = if source.name == "FieldSource" {
        let mut fields = class.fields.iter().rev().map(|it| it.0);
        let field = fields.find(|field| field.member.name == own_name && field.is_static());
        field.map(|field| Source::Field(field.member))
    } else {
        let has_instance = class.class.id == case.levels[level].class.id && class.shares_instance();
        let method = class.method(own_name).filter(|method| method.is_static() || has_instance);
        method.map(|method| Source::Factory(Call::new(level, method)))
    };
    found.ok_or_else(|| not_understood(format!("@{}(\"{name}\")", source.name)))
}

fn csv_format(source: Annotation, quote: char) -> Format {
    let character = |element| source.integer(element).and_then(|it| char::from_u32(it as u32));
    let delimiter = character("delimiter").filter(|it| *it != '\0').map(String::from);
    let delimiter_string = source.text("delimiterString").filter(|text| !text.is_empty());
    Format {
        delimiter: delimiter.unwrap_or_else(|| delimiter_string.unwrap_or(",").to_owned()),
        quote: character("quoteCharacter").unwrap_or(quote),
        trims: source.flag("ignoreLeadingAndTrailingWhitespace").unwrap_or(true),
        empty_value: source.text("emptyValue").unwrap_or_default(),
        null_values: source.texts("nullValues").collect(),
    }
}

fn csv_rows(source: Annotation) -> Linked<Vec<Vec<Constant>>> {
    source.allow_elements(&[CSV_ELEMENTS, &["value", "textBlock"]].concat())?;
    let format = csv_format(source, '\'');
    let rows = match source.text("textBlock") {
        Some(block) => format.rows(block),
        None => source.texts("value").map(|line| format.row(line)).collect(),
    };
    let rows = rows.ok_or_else(|| not_understood("the quoting in @CsvSource"))?;
    Ok(cells(source, rows))
}

fn csv_files(case: &Case, source: Annotation) -> Linked<Vec<Vec<Constant>>> {
    source.allow_elements(&[CSV_ELEMENTS, &["resources", "numLinesToSkip"]].concat())?;
    let (format, mut all) = (csv_format(source, '"'), Vec::new());
    for name in source.texts("resources") {
        let class = case.levels[case.innermost()].class.name;
        let folder = &class[..class.rfind('/').map_or(0, |slash| slash + 1)];
        let path = name.strip_prefix('/').map_or_else(|| format!("{folder}{name}"), str::to_owned);
        let bytes = case.classes.loader.resources(&path)?.into_iter().find_map(|it| it.bytes);
        let bytes = bytes.ok_or_else(|| format!("the resource {path} is missing"))?;
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let skipped = source.integer("numLinesToSkip").unwrap_or(0) as usize;
        let text: String = text.split_inclusive('\n').skip(skipped).collect();
        let rows = format.rows(&text);
        let rows = rows.ok_or_else(|| not_understood(format!("the quoting in {path}")))?;
        all.extend(cells(source, rows));
    }
    Ok(all)
}

fn cells(source: Annotation, rows: Vec<Vec<Option<String>>>) -> Vec<Vec<Constant>> {
    let headers = usize::from(source.flag("useHeadersInDisplayName") == Some(true));
    let cell = |text: Option<String>| text.map_or(Constant::Null, Constant::Text);
    rows.into_iter().skip(headers).map(|row| row.into_iter().map(cell).collect()).collect()
}
