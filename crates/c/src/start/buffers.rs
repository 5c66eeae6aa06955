//! Makes a buffer together with the argument that says how long it is.

use super::{
    caller::Caller,
    made::{Arguments, argument, sharers},
};
use crate::{
    client::{Length, Parameter, Role},
    ids::{Argument, Extent, Native, Spelling},
    tree::{Expr, LocalId, Node, Place, Repr},
};
use allpaths_ir::{BinaryOp, CompareOp, InputInfo, InputSource, Scalar, Shape, TypeId, Width};
use std::sync::Arc;

impl Caller<'_> {
    /// A length that several buffers have is made before any of them, since one may be null.
    pub(super) fn make_shared_length(
        &mut self,
        code: &mut Vec<Expr>,
        made: &mut Arguments,
        index: usize,
    ) {
        let Role::Buffer { element, length, .. } = made.parameters[index].role else { return };
        for other in length.parameters().filter(|it| sharers(made.parameters, *it) > 1) {
            self.length(code, made, (index, other), self.element_size(element, length));
        }
    }

    fn element_size(&self, element: TypeId, length: Length) -> u64 {
        match length {
            Length::Bytes(_) | Length::Product(..) => 1,
            _ => self.draft.linker.describe(element).size.max(1),
        }
    }

    /// How many elements of this size the buffer has. The parameter that says so gets its value
    /// too.
    fn length(
        &mut self,
        code: &mut Vec<Expr>,
        made: &mut Arguments,
        (buffer, index): (usize, usize),
        size: u64,
    ) -> Expr {
        if let Some(known) = made.lengths[index] {
            return self.draft.read(known);
        }
        let (linker, parameter) = (self.draft.linker, &made.parameters[index]);
        let Role::Buffer { length, .. } = made.parameters[buffer].role else {
            unreachable!("only a buffer has a length")
        };
        let mut bits =
            linker.size_bits() - size.next_power_of_two().ilog2().min(linker.size_bits() - 1);
        if let Length::Product(..) = length {
            bits /= 2;
        }
        let counter = parameter.pointee(linker).filter(|_| matches!(length, Length::Behind(_)));
        let scalar = match linker.describe(counter.unwrap_or(parameter.ty)).shape {
            Shape::Scalar(scalar) => Some(scalar),
            _ => None,
        };
        bits = bits.min(scalar.map_or(bits, |it| it.width().bits() - u32::from(it.is_signed())));
        let name = if let Length::Product(..) = length {
            &parameter.name
        } else {
            &made.parameters[buffer].name
        };
        let unit = if size == 1 { "bytes" } else { "elements" };
        let (count, local) = (
            self.draft.any_length(name, unit, bits, InputSource::Parameter),
            self.draft.temporary(self.draft.size()),
        );
        code.push(Place::Local(local).assign(count));
        made.lengths[index] = Some(local);
        let (count, place) = (self.draft.read(local), self.draft.place_of(made.locals[index]));
        let Some(scalar) = scalar else { return count };
        let value =
            count.clone().convert(Repr::Int { width: scalar.width(), signed: scalar.is_signed() });
        match counter {
            None => code.push(place.assign(value)),
            Some(counter) => {
                let class = argument(
                    &format!("*{}", parameter.name),
                    &parameter.name,
                    Some(counter),
                    Extent::Guessed,
                );
                let block = self.draft.lend(code, class, self.size_of(counter));
                code.extend([block.clone().store(value), place.assign(block)]);
                made.spellings[index] = Spelling::Object(counter);
            }
        }
        count
    }

    pub(super) fn make_buffer(
        &mut self,
        code: &mut Vec<Expr>,
        made: &mut Arguments,
        index: usize,
        (element, length, is_sure): (TypeId, Length, bool),
    ) -> (Expr, Spelling) {
        let (name, each) = (&made.parameters[index].name, self.element_size(element, length));
        let (mut making, block) = (Vec::new(), self.draft.temporary(self.draft.pointer()));
        let mut size = self.draft.size().constant(each.into());
        for other in length.parameters() {
            size = self.length(&mut making, made, (index, other), each).binary(BinaryOp::Mul, size);
        }
        if let Length::Declared(count) = length {
            size = size.binary_with(BinaryOp::Mul, count.into());
        }
        let size = self.draft.keep(&mut making, size);
        let extent = if is_sure { Extent::Known } else { Extent::Guessed };
        let (filled, spelling) = self.fill_buffer(&mut making, name, element, size.clone(), extent);
        making.push(Place::Local(block).assign(filled.clone()));
        if let Length::End(end) = length {
            making.push(
                self.draft.place_of(made.locals[end]).assign(filled.binary(BinaryOp::Add, size)),
            );
            made.spellings[end] = Spelling::End(index);
        }
        made.sentences.push(describe_buffer(made.parameters, index, length, each));
        let making = Node::Sequence(making).effect();
        code.push(match self.negative_length(made, index, length, block) {
            Some((is_negative, instead)) => is_negative.choose(instead, making),
            None => making,
        });
        (self.draft.read(block), spelling)
    }

    /// A function that tests its length for a sign mostly takes that to mean a string.
    fn negative_length(
        &mut self,
        made: &Arguments,
        index: usize,
        length: Length,
        block: LocalId,
    ) -> Option<(Expr, Expr)> {
        let (Length::Elements(other) | Length::Bytes(other)) = length else { return None };
        let Parameter { name, ty, role: Role::Length { may_be_negative: true }, .. } =
            &made.parameters[other]
        else {
            return None;
        };
        if sharers(made.parameters, other) > 1 {
            return None;
        }
        let (mut code, place) = (Vec::new(), self.draft.place_of(made.locals[other]));
        self.make_value(&mut code, place, name, *ty);
        let is_negative = self.draft.read(made.locals[other]).compare_with(CompareOp::SLt, 0);
        code.push(Node::Assume(Box::new(is_negative)).effect());
        let text = self.text(&mut code, &made.parameters[index].name, Extent::Guessed);
        code.push(Place::Local(block).assign(text));
        let choice = self.draft.input(&format!("{name} < 0"), Repr::TRUTH, InputSource::Parameter);
        Some((choice, Node::Sequence(code).effect()))
    }

    fn fill_buffer(
        &mut self,
        code: &mut Vec<Expr>,
        name: &Arc<str>,
        element: TypeId,
        size: Expr,
        extent: Extent,
    ) -> (Expr, Spelling) {
        let linker = self.draft.linker;
        if linker.holds_pointers(element) {
            let class = argument(name, name, Some(element), extent);
            return (self.lend_unmade(code, class, size, false), Spelling::Guessed(name.clone()));
        }
        let block = self.draft.lend(code, argument(name, name, None, extent), size.clone());
        let scalar = match linker.describe(element).shape {
            Shape::Scalar(it) if (16..=64).contains(&it.width().bits()) => it,
            _ => Scalar::Character { width: Width::W8, signed: false },
        };
        let info = InputInfo { name: name.clone(), scalar, source: InputSource::Parameter };
        code.push(self.draft.native(Native::AnyBytes(info), vec![block.clone(), size], Repr::Void));
        // Not every bit pattern is a value that a caller would put there.
        if matches!(
            linker.describe(element).shape,
            Shape::Record(_) | Shape::Enum { .. } | Shape::Scalar(Scalar::Bool)
        ) {
            code.push(self.guess(Argument::has_wrong_contents(name)));
        }
        (block, Spelling::Elements { input: name.clone(), is_text: false })
    }

    /// With a null pointer, a length that is its own can be any number.
    pub(super) fn make_null(&mut self, made: &Arguments, index: usize) -> Expr {
        let null = self.draft.pointer().constant(0);
        let mut code = vec![self.draft.place_of(made.locals[index]).assign(null.clone())];
        if let Role::Buffer { length, .. } = made.parameters[index].role {
            for other in length.parameters().filter(|it| sharers(made.parameters, *it) == 1) {
                let (Parameter { name, ty, .. }, place) =
                    (&made.parameters[other], self.draft.place_of(made.locals[other]));
                match (length, made.parameters[other].pointee(self.draft.linker)) {
                    (Length::Behind(_), Some(pointee)) => {
                        let (block, _) = self.make_data(&mut code, name, pointee);
                        code.push(place.assign(block));
                    }
                    (_, Some(_)) => code.push(place.assign(null.clone())),
                    (_, None) => self.make_value(&mut code, place, name, *ty),
                }
            }
        }
        Node::Sequence(code).effect()
    }
}

fn describe_buffer(parameters: &[Parameter], index: usize, length: Length, each: u64) -> String {
    let (name, unit) =
        (|at: usize| &parameters[at].name, if each == 1 { "bytes" } else { "elements" });
    let extent = match length {
        Length::Elements(it) | Length::Bytes(it) => format!("`{}` {unit}", name(it)),
        Length::Product(count, size) => format!("`{} * {}` bytes", name(count), name(size)),
        Length::Behind(it) => format!("`*{}` {unit}", name(it)),
        Length::End(it) => format!("the {unit} up to `{}`", name(it)),
        Length::Declared(count) => format!("{count} {unit}"),
    };
    format!("`{}` points to {extent}.", name(index))
}
