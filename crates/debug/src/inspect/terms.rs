//! Writes the solver's terms as expressions of the source language.
//!
//! A term has bits and no type. The type comes from the runtime constants in it and from its
//! operators, and wherever the text would otherwise be read as another number, a cast says so.

use super::{
    INT, Inspector, common,
    text::{Readings, Text},
};
use allpaths_frontend::Dialect;
use allpaths_ir::{
    BinaryOp, CompareOp, FloatBinaryOp, FloatCompareOp, FloatUnaryOp, Scalar, Width,
};
use allpaths_smt::{Node, Symbol, Term, Terms};
use std::cell::Cell;

/// A term shares its parts, so its text can be exponentially longer. The rest is written `...`.
const MOST_NODES: u32 = 80;
/// How deep to look for a term's type.
const TYPING_DEPTH: u32 = 6;

struct Writer<'w, 'a, 'l> {
    inspector: &'w Inspector<'a, 'l>,
    terms: &'w Terms,
    nodes_left: Cell<u32>,
}

impl<'a, 'l> Inspector<'a, 'l> {
    fn writer(&self) -> Writer<'_, 'a, 'l> {
        Writer { inspector: self, terms: &self.machine.terms, nodes_left: MOST_NODES.into() }
    }

    pub fn show_term(&self, term: Term, ty: Scalar) -> String {
        self.writer().typed(term, ty).text
    }

    /// In C a value stands for its own truth: `$0` and `!($0)`.
    pub fn show_condition(&self, term: Term) -> String {
        let writer = self.writer();
        let (positive, is_negated) = if let Node::Not(inner) = *writer.terms.node(term) {
            (inner, true)
        } else {
            (term, false)
        };
        match *writer.terms.node(positive) {
            Node::Compare(CompareOp::Eq, value, zero)
                if self.dialect == Dialect::C && writer.terms.as_constant(zero) == Some(0) =>
            {
                let text = writer.own(value);
                if is_negated { text.text } else { text.negated().text }
            }
            _ => writer.write(term, Scalar::Bool).text,
        }
    }
}

fn integer(width: Width, signed: bool) -> Scalar {
    if signed { Scalar::Signed(width) } else { Scalar::Unsigned(width) }
}

impl Writer<'_, '_, '_> {
    fn declared(&self, symbol: Symbol) -> Option<Scalar> {
        self.inspector.point.trail.inputs.get(symbol.0 as usize).map(|input| input.info.scalar)
    }

    /// The type that the term has by itself, if it reads differently in another.
    fn natural(&self, term: Term, depth: u32) -> Option<Scalar> {
        let (width, depth) = (self.terms.width(term), depth.checked_sub(1)?);
        let either = |a, b| self.natural(a, depth).or_else(|| self.natural(b, depth));
        match *self.terms.node(term) {
            _ if width == Width::W1 => Some(Scalar::Bool),
            Node::Symbol(symbol) | Node::ArraySymbol(symbol) => self.declared(symbol),
            Node::Select(inner, _) | Node::Not(inner) => self.natural(inner, depth),
            Node::Binary(BinaryOp::SDiv | BinaryOp::SRem | BinaryOp::AShr, ..)
            | Node::SignExtend(_) => Some(Scalar::Signed(width)),
            Node::Binary(BinaryOp::UDiv | BinaryOp::URem | BinaryOp::LShr, ..) => None,
            Node::Binary(_, a, b) => either(a, b).map(|ty| integer(width, ty.is_signed())),
            Node::Ite(_, a, b) => either(a, b),
            Node::FloatBinary(_, to, ..)
            | Node::FloatUnary(_, to, _)
            | Node::IntToFloat { to, .. }
            | Node::FloatToFloat { to, .. } => Some(Scalar::Float(to)),
            Node::FloatToInt { signed, .. } => Some(integer(width, signed)),
            _ => None,
        }
    }

    fn type_of(&self, terms: &[Term]) -> Scalar {
        let natural = terms.iter().find_map(|term| self.natural(*term, TYPING_DEPTH));
        let width = self.terms.width(terms[0]);
        natural.unwrap_or(integer(width, width >= Width::W32))
    }

    fn own(&self, term: Term) -> Text {
        self.typed(term, self.type_of(&[term]))
    }

    /// Has the value of the term read as this type.
    fn typed(&self, term: Term, ty: Scalar) -> Text {
        let text = match self.natural(term, TYPING_DEPTH) {
            Some(own) if matches!(own, Scalar::Float(_)) != matches!(ty, Scalar::Float(_)) => {
                return Text::call("bits", [self.own(term)], ty);
            }
            Some(own) if own.is_signed() != ty.is_signed() => self.write(term, own),
            _ => self.write(term, ty),
        };
        if matches!(ty, Scalar::Float(_)) || text.value.has(ty.is_signed()) {
            text
        } else {
            self.cast(text, ty)
        }
    }

    /// Operands that keep those values when they are converted to one type.
    fn typed_pair(&self, terms: [Term; 2], ty: Scalar) -> [Text; 2] {
        let texts = terms.map(|term| self.typed(term, ty));
        let loses_sign = !common(texts[0].ty, texts[1].ty).is_signed()
            && texts.iter().any(|text| !text.value.unsigned);
        let signed = Scalar::Signed(ty.width().max(Width::W32));
        texts.map(
            |text| if loses_sign && !text.ty.is_signed() { self.cast(text, signed) } else { text },
        )
    }

    /// An operand with which arithmetic has at least the bits of `ty`, beside one of the type
    /// `other`.
    fn widened(&self, text: Text, other: Scalar, ty: Scalar) -> Text {
        if common(text.ty, other).width() >= ty.width() {
            return text;
        }
        let is_natural = text.value.signed && text.value.unsigned;
        let cast = self.cast(text, integer(ty.width(), ty.is_signed()));
        if is_natural { cast.worth(Readings::BOTH) } else { cast }
    }

    fn arithmetic(&self, left: Text, operator: &str, right: Text, ty: Scalar) -> Text {
        self.widened(left, if operator == "<<" { INT } else { right.ty }, ty).infix(operator, right)
    }

    fn cast(&self, text: Text, ty: Scalar) -> Text {
        text.cast(&self.inspector.scalar_name(ty), ty)
    }

    /// Has the term's bits. `ty` says how to read the constants in it.
    fn write(&self, term: Term, ty: Scalar) -> Text {
        let Some(left) = self.nodes_left.get().checked_sub(1) else {
            return Text::atom("...".to_owned(), ty).worth(Readings::BOTH);
        };
        self.nodes_left.set(left);
        let text = self.write_node(term, ty);
        // The reader's arithmetic then wraps just as the term's does.
        let has_same_width = text.ty.width() == self.terms.width(term);
        let value = if has_same_width {
            text.value.or(Readings::only(text.ty.is_signed()))
        } else {
            text.value
        };
        text.worth(value)
    }

    fn write_node(&self, term: Term, ty: Scalar) -> Text {
        let (width, node) = (self.terms.width(term), *self.terms.node(term));
        let float = |format, term| self.typed(term, Scalar::Float(format));
        match node {
            Node::Constant(bits) => Text::constant(bits, ty),
            Node::Symbol(symbol) | Node::ArraySymbol(symbol) => match self.declared(symbol) {
                Some(declared) => Text::atom(format!("${}", symbol.0), declared),
                None => Text::atom(format!("$unknown{}", symbol.0 as u16), ty),
            },
            Node::Binary(op, a, b) => self.binary(op, a, b, ty),
            Node::Compare(op, a, b) => self.comparison(op, a, b, true),
            Node::Not(inner) => match *self.terms.node(inner) {
                Node::Compare(op, a, b) => self.comparison(op, a, b, false),
                _ if width == Width::W1 => self.typed(inner, Scalar::Bool).negated(),
                _ => self.widened(self.write(inner, ty), INT, ty).prefix("~"),
            },
            Node::Overflows(op, a, b) => {
                let exact =
                    self.binary(op.wrapping(), a, b, integer(self.terms.width(a), op.is_signed()));
                Text::call("overflows", [exact], Scalar::Bool)
            }
            Node::Ite(condition, a, b) => {
                let condition = self.typed(condition, Scalar::Bool);
                if self.inspector.dialect == Dialect::C
                    && [a, b].map(|arm| self.terms.as_constant(arm)) == [Some(1), Some(0)]
                {
                    return condition.worth(Readings::BOTH);
                }
                let (a, b) = (self.write(a, ty), self.write(b, ty));
                // Only a conversion to an unsigned type can lose bits here.
                let keeps_bits = matches!(ty, Scalar::Float(_)) || common(a.ty, b.ty).is_signed();
                condition.choose(if keeps_bits { a } else { self.widened(a, b.ty, ty) }, b)
            }
            Node::Extract(inner, low) => self.bits(inner, low, width, ty.is_signed()),
            Node::SignExtend(inner) if self.terms.width(inner) == Width::W1 => {
                let bit = self.typed(inner, Scalar::Bool);
                if bit.ty.is_signed() { bit } else { self.cast(bit, INT) }
                    .prefix("-")
                    .worth(Readings::only(true))
            }
            Node::ZeroExtend(inner) | Node::SignExtend(inner) => {
                let text =
                    self.typed(inner, self.signed_as(inner, matches!(node, Node::SignExtend(_))));
                let is_natural = matches!(node, Node::ZeroExtend(_)) || text.value.unsigned;
                let text =
                    text.worth(if is_natural { Readings::BOTH } else { Readings::only(true) });
                if width.bits().is_power_of_two() {
                    self.widened(text, INT, integer(width, ty.is_signed()))
                } else {
                    text
                }
            }
            Node::Concat(high, low) => {
                let unsigned = |part| self.typed(part, Scalar::Unsigned(self.terms.width(part)));
                let count = Text::count(self.terms.width(low).bits());
                let shifted =
                    self.arithmetic(unsigned(high), "<<", count, integer(width, ty.is_signed()));
                let value = Readings::only(shifted.ty.width() == width && shifted.ty.is_signed());
                match self.terms.as_constant(low) {
                    Some(0) => shifted.worth(value),
                    _ => shifted.worth(value).infix("|", unsigned(low).worth(Readings::BOTH)),
                }
            }
            Node::FloatBinary(op, format, a, b) => {
                use FloatBinaryOp::*;
                let operator = match op {
                    Add => "+",
                    Sub => "-",
                    Mul => "*",
                    Div => "/",
                    Rem => "%",
                };
                float(format, a).infix(operator, float(format, b))
            }
            Node::FloatUnary(FloatUnaryOp::Neg, format, a) => float(format, a).prefix("-"),
            Node::FloatUnary(op, format, a) => Text::call(
                &format!("{op:?}").to_lowercase(),
                [float(format, a)],
                Scalar::Float(format),
            ),
            Node::FloatCompare(op, format, a, b) => match op {
                FloatCompareOp::Eq => float(format, a).infix("==", float(format, b)),
                FloatCompareOp::Lt => float(format, a).infix("<", float(format, b)),
                FloatCompareOp::Le => float(format, a).infix("<=", float(format, b)),
                FloatCompareOp::Unordered => {
                    Text::call("isunordered", [float(format, a), float(format, b)], Scalar::Bool)
                }
            },
            Node::IntToFloat { signed, to, operand } => {
                self.cast(self.typed(operand, self.signed_as(operand, signed)), Scalar::Float(to))
            }
            Node::FloatToInt { signed, from, operand } => {
                self.cast(float(from, operand), integer(width, signed))
            }
            Node::FloatToFloat { from, to, operand } => {
                self.cast(float(from, operand), Scalar::Float(to))
            }
            Node::Select(array, index) => {
                let index = match *self.terms.node(index) {
                    Node::ZeroExtend(inner) => self.typed(inner, self.signed_as(inner, false)),
                    Node::SignExtend(inner) => self.typed(inner, self.signed_as(inner, true)),
                    _ => self.own(index),
                };
                self.write(array, ty)
                    .element(index, self.natural(array, TYPING_DEPTH).unwrap_or(ty))
            }
            Node::ConstantArray(element) => Text::call("all", [self.write(element, ty)], ty),
            Node::Store(array, index, value) => Text::call(
                "updated",
                [self.write(array, ty), self.own(index), self.write(value, ty)],
                ty,
            ),
            Node::Opaque(call) => {
                let (name, arguments) = self.terms.call(call);
                Text::call(name, arguments.iter().map(|argument| self.own(*argument)), ty)
            }
        }
    }

    /// The term's own type if that has this sign, so that a character stays one.
    fn signed_as(&self, term: Term, signed: bool) -> Scalar {
        let own = self
            .natural(term, TYPING_DEPTH)
            .filter(|own| own.is_signed() == signed && !matches!(own, Scalar::Float(_)));
        own.unwrap_or(integer(self.terms.width(term), signed))
    }

    /// Some of a term's bits.
    fn bits(&self, whole: Term, low: u32, width: Width, signed: bool) -> Text {
        if low > 0 && low + width.bits() == self.terms.width(whole).bits() {
            return self
                .shifted_right(whole, Text::count(low), signed)
                .worth(Readings::only(signed));
        }
        let own = match self.type_of(&[whole]) {
            Scalar::Float(format) => self.typed(whole, Scalar::Signed(format.width())),
            ty => self.write(whole, ty),
        };
        let shifted = match low {
            0 => own,
            _ => self
                .widened(own, INT, Scalar::Signed(self.terms.width(whole)))
                .infix(">>", Text::count(low)),
        };
        if signed {
            return self.cast(shifted, Scalar::Signed(width));
        }
        shifted
            .infix("&", Text::constant(width.mask(), Scalar::Unsigned(width)))
            .worth(Readings::only(false))
    }

    fn shifted_right(&self, term: Term, count: Text, signed: bool) -> Text {
        let width = self.terms.width(term);
        if !signed
            && self.inspector.dialect == Dialect::Java
            && matches!(width, Width::W32 | Width::W64)
        {
            let operand = self.typed(term, Scalar::Signed(width));
            let has_width = operand.ty.width() == width;
            return if has_width { operand } else { self.cast(operand, Scalar::Signed(width)) }
                .infix(">>>", count);
        }
        let operand =
            self.widened(self.typed(term, integer(width, signed)), INT, integer(width, signed));
        let value = operand.value;
        operand.infix(">>", count).worth(value)
    }

    fn binary(&self, op: BinaryOp, a: Term, b: Term, ty: Scalar) -> Text {
        use BinaryOp::*;
        let width = self.terms.width(a);
        let plain = if width == Width::W1 { Scalar::Bool } else { integer(width, ty.is_signed()) };
        let operator = match op {
            Add if let Node::Binary(Sub, zero, negated) = *self.terms.node(a)
                && self.terms.as_constant(zero) == Some(0) =>
            {
                return self.arithmetic(
                    self.write(b, plain),
                    "-",
                    self.write(negated, plain),
                    plain,
                );
            }
            Add if let Some(bits) =
                self.terms.as_constant(b).filter(|bits| *bits > width.sign_bit()) =>
            {
                return self.arithmetic(
                    self.write(a, plain),
                    "-",
                    Text::constant(width.negate(bits), plain),
                    plain,
                );
            }
            Sub if self.terms.as_constant(a) == Some(0) => {
                return self.widened(self.write(b, plain), INT, plain).prefix("-");
            }
            Shl => return self.arithmetic(self.write(a, plain), "<<", self.own(b), plain),
            LShr | AShr => return self.shifted_right(a, self.own(b), op == AShr),
            UDiv | SDiv | URem | SRem => {
                let signed = matches!(op, SDiv | SRem);
                let [a, b] = self.typed_pair([a, b], integer(width, signed));
                return a
                    .infix(if matches!(op, UDiv | SDiv) { "/" } else { "%" }, b)
                    .worth(Readings::only(signed));
            }
            And if width == Width::W1 => "&&",
            Or if width == Width::W1 => "||",
            Xor if width == Width::W1 => "!=",
            Add => "+",
            Sub => "-",
            Mul => "*",
            And => "&",
            Or => "|",
            Xor => "^",
        };
        let operand = |term| {
            if width == Width::W1 { self.typed(term, plain) } else { self.write(term, plain) }
        };
        self.arithmetic(operand(a), operator, operand(b), plain)
    }

    /// A constant goes to the right.
    fn comparison(&self, op: CompareOp, a: Term, b: Term, holds: bool) -> Text {
        if op == CompareOp::Eq {
            let ty = self.type_of(&[a, b]);
            let ty =
                if let Scalar::Float(format) = ty { Scalar::Unsigned(format.width()) } else { ty };
            let [a, b] = self.typed_pair([a, b], ty);
            return a.infix(if holds { "==" } else { "!=" }, b);
        }
        let is_swapped = self.terms.as_constant(a).is_some();
        let (left, right) = if is_swapped { (b, a) } else { (a, b) };
        let operator = [[">=", "<"], ["<=", ">"]][usize::from(is_swapped)][usize::from(holds)];
        let own = self.natural(left, TYPING_DEPTH).filter(|own| own.is_signed());
        let is_small = self
            .terms
            .as_constant(right)
            .is_some_and(|bound| bound < self.terms.width(right).sign_bit());
        // One unsigned comparison is how a signed index is checked against both of its bounds.
        if let Some(ty) = own.filter(|_| op == CompareOp::ULt && is_small) {
            let (sign, joint) = if operator.starts_with('<') { (">=", "&&") } else { ("<", "||") };
            let bound = self.typed(left, ty).infix(operator, self.write(right, ty));
            return self.typed(left, ty).infix(sign, Text::count(0)).infix(joint, bound);
        }
        let [left, right] =
            self.typed_pair([left, right], self.signed_as(left, op == CompareOp::SLt));
        left.infix(operator, right)
    }
}
