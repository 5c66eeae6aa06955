//! Any value of a type: an input for each scalar, and a fresh object behind each pointer.

use super::Draft;
use crate::{
    ids::{Argument, Class, Definition, Extent, Global, Linked, Native, Placeholder},
    link::Linker,
    tree::{Bits, Body, Expr, Node, Place, Repr},
};
use allpaths_ir::{BinaryOp, InputSource, Scalar, Shape, TypeId};
use std::ops::Range;

/// What becomes of the pointers in a value. The number says how many others lead to them.
#[derive(Clone, Copy)]
pub enum Pointers {
    /// Each is a placeholder until the program uses it.
    Deferred(usize),
    /// Each is any number: it can be compared and copied, but leads nowhere. All the value's inputs
    /// have this source.
    Opaque(InputSource),
}

impl Pointers {
    fn source(self) -> InputSource {
        if let Pointers::Opaque(source) = self { source } else { InputSource::Parameter }
    }
}

impl Placeholder {
    pub fn maker(&self, linker: &Linker) -> Body {
        let at = linker.nowhere();
        let (mut draft, mut code) = (Draft::new(linker, "<argument>".into(), at, true), Vec::new());
        let pointer = draft.temporary(draft.pointer());
        draft.make_object(&mut code, Place::Local(pointer), self);
        code.push(Node::Return(Some(Box::new(draft.read(pointer)))).effect());
        draft.finish(code)
    }
}

impl Draft<'_> {
    /// Gives each scalar in the place an input of its own.
    pub fn make_arbitrary(
        &mut self,
        code: &mut Vec<Expr>,
        place: Place,
        name: &str,
        ty: TypeId,
        pointers: Pointers,
    ) {
        let described = self.linker.describe(ty);
        match &described.shape {
            Shape::Scalar(scalar) | Shape::Enum { scalar, .. } => {
                let repr = match *scalar {
                    Scalar::Float(format) => Repr::Float(format),
                    integer => Repr::Int { width: integer.width(), signed: integer.is_signed() },
                };
                code.push(place.assign(self.input(name, repr, pointers.source())));
            }
            Shape::Pointer(pointee) => self.point_somewhere(code, place, name, *pointee, pointers),
            Shape::Record(fields) => {
                let (mut written_to, mut hides_members) = (0, false);

                for field in fields {
                    let bits = field
                        .bits
                        .clone()
                        .map(|bits| Bits { start: bits.start, count: bits.end - bits.start });
                    let name = match name.strip_prefix('*') {
                        _ if field.name.is_empty() => name.to_owned(),
                        Some(pointer) => format!("{pointer}->{}", field.name),
                        None => format!("{name}.{}", field.name),
                    };
                    let is_whole = field.bits.is_none();
                    hides_members |=
                        is_whole && field.offset < written_to && !self.takes_any_bytes(field.ty);
                    if is_whole {
                        written_to =
                            written_to.max(field.offset + self.linker.describe(field.ty).size);
                    }
                    self.make_arbitrary(
                        code,
                        place.clone().part(field.offset, bits),
                        &name,
                        field.ty,
                        pointers,
                    );
                }
                if hides_members && matches!(pointers, Pointers::Opaque(_)) {
                    code.push(self.fill_part(&place, 0..described.size, name));
                }
            }
            Shape::Array { .. } | Shape::Opaque => {
                let (address, size) = (
                    place.clone().read(Repr::Aggregate(described.size)),
                    self.size().constant(described.size.into()),
                );
                code.push(self.any_bytes(name, pointers.source(), address, size));
                self.assume_valid(code, place, ty);
            }
        }
    }

    fn fill_part(&mut self, place: &Place, bytes: Range<u64>, name: &str) -> Expr {
        let size = bytes.end - bytes.start;
        let address = place.clone().part(bytes.start, None).read(Repr::Aggregate(size));
        self.any_bytes(name, InputSource::Parameter, address, self.size().constant(size.into()))
    }

    /// Whether an arbitrary value of the type leaves the union members under it arbitrary too.
    fn takes_any_bytes(&mut self, ty: TypeId) -> bool {
        match &self.linker.describe(ty).shape {
            Shape::Pointer(_) | Shape::Scalar(Scalar::Bool) => false,
            Shape::Record(fields) => fields.iter().all(|field| self.takes_any_bytes(field.ty)),
            _ => true,
        }
    }

    fn point_somewhere(
        &mut self,
        code: &mut Vec<Expr>,
        place: Place,
        name: &str,
        pointee: TypeId,
        pointers: Pointers,
    ) {
        let at = |depth| Placeholder { name: name.into(), pointee, depth, may_be_null: depth > 0 };
        match pointers {
            Pointers::Opaque(source) => {
                code.push(place.assign(self.input(name, self.pointer(), source)))
            }
            Pointers::Deferred(depth) => {
                let placeholder = self.linker.global(Global::Placeholder(at(depth)));
                code.push(place.assign(Node::Global(placeholder, 0).of(self.pointer())));
            }
        }
    }

    fn make_object(&mut self, code: &mut Vec<Expr>, place: Place, pointer: &Placeholder) {
        let Placeholder { ref name, pointee, depth, may_be_null } = *pointer;
        let (described, done) = (self.linker.describe(pointee), self.label());
        code.push(place.clone().assign(self.pointer().constant(0)));
        if may_be_null {
            let is_null =
                self.input(&format!("{name} == NULL"), Repr::TRUTH, InputSource::Parameter);
            code.push(Node::Unless(Box::new(is_null.negated()), done).effect());
        }
        let class = |own: &str, ty| {
            Class::Argument(Argument {
                name: own.into(),
                parameter: name.clone(),
                ty,
                extent: Extent::Guessed,
            })
        };
        let is_string =
            matches!(described.shape, Shape::Opaque | Shape::Scalar(Scalar::Character { .. }));
        let block = if is_string {
            let bits = self.linker.size_bits();
            self.any_string(code, name, bits, class(name, None), InputSource::Parameter)
        } else {
            let name = format!("*{name}");
            let block = self.lend(
                code,
                class(&name, Some(pointee)),
                self.size().constant(described.size.into()),
            );
            self.make_arbitrary(
                code,
                Place::at(block.clone()),
                &name,
                pointee,
                Pointers::Deferred(depth + 1),
            );
            block
        };
        let what =
            if is_string { "a string".to_owned() } else { format!("one `{}`", described.name) };
        if !may_be_null {
            code.push(self.note(format!(
                "`{name}` is not null, and points to {what} that nothing else points to."
            )));
        } else {
            code.push(self.note(format!("`{name}` points to {what} that nothing else points to.")));
        }
        code.extend([place.assign(block), self.bind(done)]);
    }

    /// A string whose length is any number of this many bits.
    pub fn any_string(
        &mut self,
        code: &mut Vec<Expr>,
        name: &str,
        bits: u32,
        class: Class,
        source: InputSource,
    ) -> Expr {
        let length = self.any_length(name, "bytes", bits, source);
        let length = self.keep(code, length);
        let block = self.lend(code, class, length.clone().offset_by(1));
        code.push(self.any_bytes(name, source, block.clone(), length.clone()));
        code.push(block.clone().binary(BinaryOp::Add, length).store(Repr::BYTE.constant(0)));
        block
    }

    /// A block that the program need not free.
    pub fn lend(&mut self, code: &mut Vec<Expr>, class: Class, size: Expr) -> Expr {
        let class = self.linker.class(class);
        let block = self.native(Native::Lend(class), vec![size], self.pointer());
        self.keep(code, block)
    }

    /// Earlier calls may have left anything in it.
    pub fn forget_global(&mut self, code: &mut Vec<Expr>, variable: Definition) {
        if !self.linker.unit(variable.unit).is_constant(variable.decl) {
            let (name, ty) =
                (self.linker.name_of(&Linked::Defined(variable)), self.linker.type_of(variable));
            let address =
                Node::Global(self.linker.global(Global::Variable(variable)), 0).of(self.pointer());
            let described = self.linker.describe(ty);
            // The type of `int a[];` or of a struct with a flexible member does not cover the
            // variable.
            let image = self.linker.unit(variable.unit).image(self.linker, variable.decl);
            let size = image.map_or(described.size, |image| image.size);
            let covered = match described.shape {
                Shape::Record(_) => 0,
                Shape::Scalar(scalar) => scalar.width().bytes().into(),
                _ => described.size,
            };
            if covered < size {
                let size = self.size().constant(size.into());
                code.push(self.any_bytes(
                    &format!("the rest of {name}"),
                    InputSource::Indeterminate,
                    address.clone(),
                    size,
                ));
            }
            self.make_arbitrary(
                code,
                Place::at(address),
                &name,
                ty,
                Pointers::Opaque(InputSource::Parameter),
            );
        }
    }
}
