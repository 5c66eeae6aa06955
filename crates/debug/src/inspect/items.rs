//! Something with a type, where it lies, and its parts.

use super::{Form, Inspector, Ty};
use crate::run::{Settled, settled};
use allpaths_frontend::Dialect;
use allpaths_ir::{BinaryOp, Field, ObjectId, Value, Width};
use allpaths_machine::{Step, Stop};
use std::ops::Range;

/// How many elements to show of an array whose length is a runtime constant.
const FIRST_ELEMENTS: u64 = 4;
const MOST_CELLS: usize = 256;
pub(super) const NOT_USED_YET: &str = "the pointer gets its value when the program first uses it";

#[derive(Clone)]
pub struct Item {
    pub ty: Ty,
    pub home: Home,
}

#[derive(Clone)]
pub enum Home {
    /// A register's or a slot's value, or an expression's.
    Value(Value),
    /// The offset has 64 bits. A Java object is all of its `object`.
    Memory { object: ObjectId, offset: Value, bits: Option<Range<u32>> },
}

/// A field or an element.
pub struct Part {
    /// The field's name, or the index in brackets.
    pub name: String,
    /// In bytes, from the start of the whole.
    pub offset: u64,
    pub item: Item,
}

/// The scalars within an item.
#[derive(Default)]
pub struct Cells {
    pub cells: Vec<Part>,
    pub is_cut_short: bool,
}

impl Item {
    pub fn value(ty: Ty, value: Value) -> Item {
        Item { ty, home: Home::Value(value) }
    }

    pub fn object(&self) -> Option<ObjectId> {
        if let Home::Memory { object, .. } = self.home { Some(object) } else { None }
    }
}

impl Inspector<'_, '_> {
    /// What a pointer points to, unchecked. It is indeterminate if the pointer has no object.
    pub fn item_at(&mut self, ty: Ty, pointer: Value) -> Item {
        match (pointer.object(), self.machine.resize(pointer.with_object(None), Width::W64, true)) {
            (Some(object), Ok(offset)) => {
                Item { ty, home: Home::Memory { object, offset, bits: None } }
            }
            _ => Item::value(ty, Value::indeterminate(Width::W64)),
        }
    }

    /// All of an object, with the type that it has itself, or else with the given one.
    pub fn whole(&mut self, id: ObjectId, guess: Option<&Ty>) -> Item {
        let (class, size) = self
            .machine
            .object(id)
            .map_or((None, None), |it| (Some(it.class), it.length().as_number()));
        let own =
            class.and_then(|class| self.machine.language.class_type(class)).map(|ty| self.ty(ty));
        let ty = own.unwrap_or_else(|| match guess.filter(|guess| guess.size > 0) {
            Some(guess)
                if size.is_some_and(|size| (guess.size..2 * guess.size).contains(&size)) =>
            {
                guess.clone()
            }
            Some(guess) if size.is_none_or(|size| size >= guess.size) => {
                Ty::array_of(guess.clone())
            }
            _ => Ty::array_of(
                self.number_type(allpaths_ir::Scalar::Character { width: Width::W8, signed: true }),
            ),
        });
        self.item_at(ty, self.machine.pointer_to(id))
    }

    /// A number or a pointer, at the width of its type. It may be indeterminate.
    pub fn read(&mut self, item: &Item) -> Step<Value> {
        let width =
            item.ty.scalar().map_or(self.machine.rules.pointer_width, |scalar| scalar.width());
        let is_signed = item.ty.scalar().is_some_and(|scalar| scalar.is_signed());
        let value = match item.home {
            Home::Value(value) => value,
            Home::Memory { object, .. } if !self.machine.object(object)?.is_live() => {
                Value::indeterminate(width)
            }
            Home::Memory { object, offset, bits: None } => {
                self.machine.read_at(object, offset, width)?
            }
            Home::Memory { object, offset, bits: Some(ref bits) } => {
                let word = self.machine.read_at(
                    object,
                    offset,
                    Width::new(bits.end.next_multiple_of(8).min(128)),
                )?;
                let (term, mask) = self.machine.term_and_mask(word)?;
                let cut = |term| {
                    self.machine.terms.extract(term, bits.start, Width::new(bits.end - bits.start))
                };
                let [term, mask] = [term, mask].map(cut);
                self.machine.masked_value(term, mask)
            }
        };
        match settled(self.machine, self.outline, value)? {
            Settled::Value(value) => self.machine.resize(value, width, is_signed),
            Settled::NotYet(..) => Err(Stop::unsupported(NOT_USED_YET)),
        }
    }

    /// The part that starts this many bytes into an item in memory.
    pub fn displaced(
        &mut self,
        whole: &Item,
        by: Value,
        ty: Ty,
        bits: Option<Range<u32>>,
    ) -> Step<Item> {
        let Home::Memory { object, offset, .. } = whole.home else {
            return Ok(Item { ty, home: whole.home.clone() });
        };
        Ok(Item {
            ty,
            home: Home::Memory {
                object,
                offset: self.machine.binary(BinaryOp::Add, offset, by)?,
                bits,
            },
        })
    }

    fn field(&mut self, record: &Item, field: &Field) -> Step<Item> {
        let ty = self.ty(field.ty);
        match record.object().filter(|_| self.dialect == Dialect::Java) {
            Some(id) => Ok(Item::value(
                ty,
                self.machine.get_slot(self.machine.pointer_to(id), field.offset as u32)?,
            )),
            None => {
                self.displaced(record, Value::int(Width::W64, field.offset), ty, field.bits.clone())
            }
        }
    }

    /// Looks into anonymous members too. In Java, a subclass's field hides that of its superclass.
    pub fn member(&mut self, record: &Item, name: &str) -> Option<Item> {
        let Form::Record(_) = record.ty.form else { return None };
        self.parts(record, 0..u64::MAX).into_iter().rev().find_map(|part| match &*part.name {
            "" => self.member(&part.item, name),
            own => (own == name).then_some(part.item),
        })
    }

    /// An array's length. It has the width of its object's.
    pub fn length(&mut self, array: &Item) -> Option<Value> {
        let (Form::Array(element, length), Home::Memory { object, offset, .. }) =
            (&array.ty.form, &array.home)
        else {
            return None;
        };
        let whole = self.machine.object(*object).ok()?.length();
        if let Some(length) = length {
            return Some(Value::int(whole.width(), *length));
        }
        if self.dialect == Dialect::Java {
            return Some(whole);
        }
        let offset = self.machine.resize(*offset, whole.width(), false).ok()?;
        let rest = self.machine.binary(BinaryOp::Sub, whole, offset).ok()?;
        self.machine.binary_with(BinaryOp::UDiv, rest, element.size.max(1)).ok()
    }

    /// How many parts there are to show, and whether there may be more.
    pub fn count_parts(&mut self, item: &Item) -> (u64, bool) {
        match (&item.ty.form, self.length(item)) {
            (Form::Record(_), _) => (item.ty.fields().len() as u64, false),
            (_, Some(length)) if let Some(length) = length.as_number() => (length, false),
            (_, Some(length)) => {
                let most = self.machine.bounds(length).map_or(0, |bounds| bounds.unsigned.1);
                (most.min(FIRST_ELEMENTS.into()) as u64, most > FIRST_ELEMENTS.into())
            }
            _ => (0, false),
        }
    }

    pub fn parts(&mut self, item: &Item, wanted: Range<u64>) -> Vec<Part> {
        let wanted = wanted.start..wanted.end.min(self.count_parts(item).0);
        let part = |index: u64| match &item.ty.form {
            Form::Record(_) => {
                let field = &item.ty.fields()[index as usize];
                Some(Part {
                    name: field.name.to_string(),
                    offset: field.offset,
                    item: self.field(item, field).ok()?,
                })
            }
            Form::Array(element, _) => {
                let offset = index * element.size;
                let item = self
                    .displaced(item, Value::int(Width::W64, offset), Ty::clone(element), None)
                    .ok()?;
                Some(Part { name: format!("[{index}]"), offset, item })
            }
            _ => None,
        };
        wanted.filter_map(part).collect()
    }

    pub fn cells(&mut self, item: &Item) -> Cells {
        let mut cells = Cells::default();
        self.collect_cells(Part { name: String::new(), offset: 0, item: item.clone() }, &mut cells);
        cells
    }

    fn collect_cells(&mut self, whole: Part, found: &mut Cells) {
        if whole.item.ty.is_scalar() {
            return found.cells.push(whole);
        }
        let (count, has_more) = self.count_parts(&whole.item);
        found.is_cut_short |= has_more;
        for index in 0..count {
            if found.cells.len() >= MOST_CELLS || index >= MOST_CELLS as u64 {
                found.is_cut_short = true;
                return;
            }
            for part in self.parts(&whole.item, index..index + 1) {
                self.collect_cells(Part { offset: whole.offset + part.offset, ..part }, found);
            }
        }
    }

    pub fn values(&mut self, item: &Item) -> Vec<Value> {
        self.cells(item).cells.iter().filter_map(|cell| self.read(&cell.item).ok()).collect()
    }
}
