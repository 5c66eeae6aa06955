//! The text of an expression, with what a reader of the source language makes of it.
//!
//! A reader computes in `int` or wider, whatever the width of the term that the text stands for. So
//! the two agree in the term's bits, but the text's value need not be the term's, read with a sign
//! or without.

use super::{INT, common, promoted};
use allpaths_ir::{Scalar, Width};

const ATOM: u8 = 14;
const UNARY: u8 = 13;

pub struct Text {
    pub text: String,
    /// How tightly its outermost operator binds.
    binding: u8,
    /// The type that the reader computes it in.
    pub ty: Scalar,
    pub value: Readings,
}

/// Which readings of a term's bits a value is known to be. Both, if the sign bit is known to be
/// clear.
#[derive(Clone, Copy)]
pub struct Readings {
    pub signed: bool,
    pub unsigned: bool,
}

impl Readings {
    pub const NEITHER: Readings = Readings { signed: false, unsigned: false };
    pub const BOTH: Readings = Readings { signed: true, unsigned: true };

    pub fn only(signed: bool) -> Readings {
        Readings { signed, unsigned: !signed }
    }

    pub fn has(self, signed: bool) -> bool {
        if signed { self.signed } else { self.unsigned }
    }

    pub fn or(self, other: Readings) -> Readings {
        Readings { signed: self.signed || other.signed, unsigned: self.unsigned || other.unsigned }
    }
}

impl Text {
    /// A name or a call, whose value has this type.
    pub fn atom(text: String, ty: Scalar) -> Text {
        let binding = if text.starts_with('-') { UNARY } else { ATOM };
        Text { text, binding, ty: promoted(ty), value: Readings::only(ty.is_signed()) }
    }

    /// An integer has the first type that holds it.
    pub fn constant(bits: u128, ty: Scalar) -> Text {
        let text = Text::atom(ty.literal(bits), ty);
        if matches!(ty, Scalar::Float(_)) {
            return text;
        }
        let magnitude = if ty.is_signed() { ty.width().signed(bits).unsigned_abs() } else { bits };
        let holding =
            [Width::W32, Width::W64].into_iter().find(|width| magnitude < width.sign_bit());
        let value = if bits < ty.width().sign_bit() { Readings::BOTH } else { text.value };
        Text { ty: holding.map_or(text.ty, Scalar::Signed), value, ..text }
    }

    pub fn count(number: u32) -> Text {
        Text::constant(number.into(), INT)
    }

    pub fn call(name: &str, arguments: impl IntoIterator<Item = Text>, ty: Scalar) -> Text {
        Text::atom(
            format!(
                "{name}({})",
                Vec::from_iter(arguments.into_iter().map(|it| it.text)).join(", ")
            ),
            ty,
        )
    }

    pub fn element(self, index: Text, ty: Scalar) -> Text {
        Text::atom(format!("{}[{}]", self.within(ATOM), index.text), ty)
    }

    pub fn worth(self, value: Readings) -> Text {
        Text { value, ..self }
    }

    fn within(self, least: u8) -> String {
        if self.binding < least { format!("({})", self.text) } else { self.text }
    }

    pub fn infix(self, operator: &str, right: Text) -> Text {
        let binding =
            crate::expression::precedence(operator).expect("both languages have the operator");
        let (ty, value) = match operator {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => (INT, Readings::only(false)),
            "<<" | ">>" | ">>>" => (self.ty, Readings::NEITHER),
            "&" if self.value.unsigned || right.value.unsigned => {
                let is_small = |side: &Text| side.value.unsigned && side.value.signed;
                (
                    common(self.ty, right.ty),
                    Readings { signed: is_small(&self) || is_small(&right), unsigned: true },
                )
            }
            "&" | "|" | "^" => self.either(&right),
            _ => (common(self.ty, right.ty), Readings::NEITHER),
        };
        Text {
            text: format!("{} {operator} {}", self.within(binding), right.within(binding + 1)),
            binding,
            ty,
            value,
        }
    }

    pub fn choose(self, then: Text, otherwise: Text) -> Text {
        let (ty, value) = then.either(&otherwise);
        Text {
            text: format!("{} ? {} : {}", self.within(1), then.within(1), otherwise.text),
            binding: 0,
            ty,
            value,
        }
    }

    /// For a result that takes each bit from one of the two.
    fn either(&self, other: &Text) -> (Scalar, Readings) {
        let (ty, unsigned) =
            (common(self.ty, other.ty), self.value.unsigned && other.value.unsigned);
        (
            ty,
            Readings {
                signed: self.value.signed && other.value.signed && (unsigned || ty.is_signed()),
                unsigned,
            },
        )
    }

    pub fn prefix(self, operator: &str) -> Text {
        let ty = self.ty;
        Text {
            text: format!("{operator}{}", self.within(ATOM)),
            binding: UNARY,
            ty,
            value: Readings::NEITHER,
        }
    }

    pub fn cast(self, name: &str, ty: Scalar) -> Text {
        Text { binding: UNARY, ..Text::atom(format!("({name}){}", self.within(UNARY)), ty) }
    }

    pub fn negated(self) -> Text {
        Text { binding: UNARY, ..Text::atom(format!("!({})", self.text), Scalar::Bool) }
    }
}
