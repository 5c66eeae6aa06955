//! Types as the debugger needs them: the front end's, and those that only an expression makes.

use super::Inspector;
use allpaths_frontend::Dialect;
use allpaths_ir::{Field, Format, Scalar, Shape, Type, TypeId, Width};
use std::{rc::Rc, sync::Arc};

#[derive(Clone)]
pub struct Ty {
    pub name: Arc<str>,
    pub size: u64,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    Opaque,
    /// With an enum's members.
    Number(Scalar, Rc<[(Arc<str>, i128)]>),
    Pointer(Rc<Ty>),
    /// Without a length, it fills its object.
    Array(Rc<Ty>, Option<u64>),
    /// Its fields are looked at later, since they may lead back to it.
    Record(Arc<Type>),
}

pub const INT: Scalar = Scalar::Signed(Width::W32);

/// The type that arithmetic on such a number has (C17 6.3.1.1p2, JLS 5.6).
pub fn promoted(scalar: Scalar) -> Scalar {
    match scalar.width() {
        _ if matches!(scalar, Scalar::Float(_)) => scalar,
        width if width < Width::W32 => INT,
        width if width > Width::W32 && width < Width::W64 => Scalar::Signed(Width::W64),
        _ => scalar,
    }
}

/// The type that two operands are converted to (C17 6.3.1.8, JLS 5.6).
pub fn common(left: Scalar, right: Scalar) -> Scalar {
    let rank =
        |scalar: Scalar| (matches!(scalar, Scalar::Float(_)), scalar.width(), !scalar.is_signed());
    std::cmp::max_by_key(promoted(left), promoted(right), |scalar| rank(*scalar))
}

impl Ty {
    pub fn void() -> Ty {
        Ty { name: "void".into(), size: 0, form: Form::Opaque }
    }

    pub fn array_of(element: Ty) -> Ty {
        Ty {
            name: format!("{}[]", element.name).into(),
            size: 0,
            form: Form::Array(element.into(), None),
        }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        if let Form::Number(scalar, _) = self.form { Some(scalar) } else { None }
    }

    pub fn fields(&self) -> &[Field] {
        match &self.form {
            Form::Record(record) if let Shape::Record(fields) = &record.shape => fields,
            _ => &[],
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.form, Form::Number(..) | Form::Pointer(_))
    }
}

impl Inspector<'_, '_> {
    pub fn ty(&self, id: TypeId) -> Ty {
        let described = self.machine.language.describe(id);
        let form = match &described.shape {
            Shape::Opaque => Form::Opaque,
            Shape::Scalar(scalar) => Form::Number(*scalar, Rc::default()),
            Shape::Enum { scalar, members } => Form::Number(*scalar, members[..].into()),
            Shape::Pointer(pointee) => Form::Pointer(self.ty(*pointee).into()),
            Shape::Array { element, length } => Form::Array(self.ty(*element).into(), *length),
            Shape::Record(_) => Form::Record(described.clone()),
        };
        Ty { name: described.name.clone(), size: described.size, form }
    }

    pub fn number_type(&self, scalar: Scalar) -> Ty {
        let (name, size) =
            (self.scalar_name(scalar).into(), scalar.width().bytes().next_power_of_two().into());
        Ty { name, size, form: Form::Number(scalar, Rc::default()) }
    }

    pub fn pointer_type(&self, pointee: Ty) -> Ty {
        let name =
            format!("{}{}*", pointee.name, if pointee.name.ends_with('*') { "" } else { " " })
                .into();
        Ty {
            name,
            size: self.machine.rules.pointer_width.bytes().into(),
            form: Form::Pointer(pointee.into()),
        }
    }

    /// The built-in types. Of two names for one, the usual one is first.
    fn built_in(&self) -> Vec<(&'static str, Scalar)> {
        use Scalar::{Bool, Character, Float, Signed, Unsigned};
        let (long, character) =
            (self.machine.rules.pointer_width, |width, signed| Character { width, signed });
        let mut all = vec![
            ("short", Signed(Width::W16)),
            ("int", INT),
            ("float", Float(Format::Single)),
            ("double", Float(Format::Double)),
        ];
        all.extend_from_slice(&match self.dialect {
            Dialect::Java => vec![
                ("boolean", Bool),
                ("byte", Signed(Width::W8)),
                ("char", character(Width::W16, false)),
                ("long", Signed(Width::W64)),
            ],
            Dialect::C => vec![
                ("_Bool", Bool),
                ("bool", Bool),
                ("char", character(Width::W8, true)),
                ("unsigned char", character(Width::W8, false)),
                ("unsigned char", Unsigned(Width::W8)),
                ("signed char", Signed(Width::W8)),
                ("unsigned short", Unsigned(Width::W16)),
                ("unsigned", Unsigned(Width::W32)),
                ("long", Signed(long)),
                ("unsigned long", Unsigned(long)),
                ("long long", Signed(Width::W64)),
                ("unsigned long long", Unsigned(Width::W64)),
                ("long double", Float(Format::Extended)),
            ],
        });
        all
    }

    pub fn scalar_name(&self, scalar: Scalar) -> String {
        match self.built_in().into_iter().find(|known| known.1 == scalar) {
            Some((name, _)) => name.to_owned(),
            None => format!(
                "{}int{}_t",
                if scalar.is_signed() { "" } else { "u" },
                scalar.width().bits()
            ),
        }
    }

    pub fn scalar_named(&self, name: &str) -> Option<Scalar> {
        let name = name.strip_suffix(" int").unwrap_or(name);
        let name = name.strip_prefix("signed ").filter(|rest| *rest != "char").unwrap_or(name);
        self.built_in().into_iter().find(|known| known.0 == name).map(|known| known.1)
    }
}
