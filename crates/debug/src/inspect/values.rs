//! Writes values as the source would, and pointers by the name of what they point to.

use super::{
    Form, Inspector, Item, Ty,
    items::{NOT_USED_YET, Part},
    types::INT,
};
use allpaths_frontend::Dialect;
use allpaths_ir::{BinaryOp, Kind, ObjectId, Scalar, Value, Width};
use allpaths_machine::{Reason, Stop, Storage};

const MOST_PARTS: u64 = 24;
const LONGEST_STRING: u64 = 64;
/// This many equal neighbours are written once.
const SHORTEST_RUN: usize = 4;
const BOXES: &[&str] =
    &["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];
const UTF16: Scalar = Scalar::Character { width: Width::W16, signed: false };

impl Inspector<'_, '_> {
    /// `$1 + 1`, `{lo = 0, hi = $2}`, `"text"`.
    pub fn show(&mut self, item: &Item) -> String {
        if item.ty.is_scalar() {
            let (tag, text) = self.tagged(item);
            return match tag {
                _ if text.is_empty() => "<>".to_owned(),
                Tag::Pointer => format!("ptr:{text}"),
                Tag::Plain | Tag::Symbolic => text,
            };
        }
        if let Some(text) = self.c_string(item) {
            return text;
        }
        let ((count, has_more), parts) = (self.count_parts(item), self.parts(item, 0..MOST_PARTS));
        let show_part = |part: Part| match self.show(&part.item) {
            text if part.name.is_empty() || part.name.starts_with('[') => text,
            text => format!("{} = {text}", part.name),
        };
        let mut parts: Vec<_> = parts.into_iter().map(show_part).collect();
        parts.extend((has_more || count > MOST_PARTS).then(|| "...".to_owned()));
        format!("{{{}}}", parts.join(", "))
    }

    /// `<rconst:$1 + 1>`, `<'a'>`, `<ptr:heap:0>`, and `<>` for what is indeterminate.
    pub fn show_cell(&mut self, item: &Item) -> String {
        match self.tagged(item) {
            (Tag::Plain, text) => format!("<{text}>"),
            (Tag::Symbolic, text) => format!("<rconst:{text}>"),
            (Tag::Pointer, text) => format!("<ptr:{text}>"),
        }
    }

    /// `{0:<1>, 4:<>}`: each scalar after its offset, or in Java after its name or its index.
    pub fn show_cells(&mut self, item: &Item) -> String {
        let found = self.cells(item);
        let describe = |cell: &Part| {
            let has_name = self.dialect == Dialect::Java && !cell.name.is_empty();
            let label =
                if has_name { cell.name.replace(['[', ']'], "") } else { cell.offset.to_string() };
            (label, self.show_cell(&cell.item), cell.name.starts_with('['))
        };
        let cells: Vec<_> = found.cells.iter().map(describe).collect();
        let mut pieces = Vec::new();
        for run in cells.chunk_by(|a, b| a.1 == b.1 && a.2 && b.2) {
            match run {
                [first, .., last] if run.len() >= SHORTEST_RUN => {
                    pieces.push(format!("{}..{}:{}", first.0, last.0, first.1))
                }
                _ => pieces.extend(run.iter().map(|(label, text, _)| format!("{label}:{text}"))),
            }
        }
        if found.is_cut_short || pieces.len() > MOST_PARTS as usize {
            pieces.truncate(MOST_PARTS as usize);
            pieces.push("...".to_owned());
        }
        format!("{{{}}}", pieces.join(", "))
    }

    fn tagged(&mut self, item: &Item) -> (Tag, String) {
        let value = match self.read(item).map_err(|stop| *stop) {
            Ok(value) => value,
            Err(Stop::Abandoned(Reason::Unsupported(why))) if why == NOT_USED_YET => {
                return (Tag::Plain, "not used yet".to_owned());
            }
            Err(_) => return (Tag::Plain, "?".to_owned()),
        };
        // The read has chosen one of several objects that the pointer may point to.
        if self.machine.discard_offshoots() {
            self.machine.state.constraints = self.point.state.constraints.clone();
            return (Tag::Plain, "one of several pointers".to_owned());
        }
        let scalar = item.ty.scalar().unwrap_or(Scalar::Unsigned(value.width()));
        match (value.kind(), value.object(), self.machine.as_constant(value)) {
            (Kind::Indeterminate, ..) => (Tag::Plain, String::new()),
            (Kind::Partial, ..) => (Tag::Plain, "partly indeterminate".to_owned()),
            (Kind::PointerByte, ..) => {
                (Tag::Plain, format!("byte {} of a pointer", value.byte_index()))
            }
            (_, Some(id), _) if let Some(literal) = self.java_literal(id) => literal,
            (_, Some(id), _) => {
                (Tag::Pointer, self.name_object(id) + &self.show_offset(value.with_object(None)))
            }
            (_, _, Some(bits)) => (Tag::Plain, self.literal(&item.ty, bits)),
            _ => (Tag::Symbolic, self.show_number(value, scalar)),
        }
    }

    pub fn literal(&self, ty: &Ty, bits: u128) -> String {
        match &ty.form {
            Form::Number(scalar, members) => {
                let member =
                    members.iter().find(|member| member.1 as u128 & scalar.width().mask() == bits);
                member.map_or_else(|| scalar.literal(bits), |member| member.0.to_string())
            }
            _ if bits != 0 => format!("{bits:#x}"),
            _ => (if self.dialect == Dialect::C { "NULL" } else { "null" }).to_owned(),
        }
    }

    pub fn show_number(&self, value: Value, scalar: Scalar) -> String {
        value.term().map_or_else(
            || scalar.literal(value.bits().into()),
            |term| self.show_term(term, scalar),
        )
    }

    fn show_offset(&self, offset: Value) -> String {
        match (offset.as_signed(), self.show_number(offset, Scalar::Signed(offset.width()))) {
            (Some(0), _) => String::new(),
            (Some(known), _) => format!("{known:+}"),
            (None, text) => format!("+({text})"),
        }
    }

    fn name_object(&mut self, id: ObjectId) -> String {
        let Ok(object) = self.machine.object(id).cloned() else { return "?".to_owned() };
        let class = self.machine.language.class_name(object.class);
        let name = class.trim_matches('`');
        if let Storage::Stack { depth } = object.storage {
            let frame = self.frame_at(depth as usize).filter(|_| object.is_live());
            let found = frame.and_then(|frame| {
                let index = self
                    .variables(&frame)
                    .iter()
                    .position(|variable| variable.item.object() == Some(id))?;
                Some(format!("stack[{}]:{index}", frame.number))
            });
            return found.unwrap_or_else(|| {
                format!("{}:{name}", if object.is_live() { "stack" } else { "dangling" })
            });
        }
        if !id.is_global() {
            let index = self.heap().iter().position(|item| item.object() == Some(id));
            return index.map_or_else(|| "heap:?".to_owned(), |index| format!("heap:{index}"));
        }
        let whole = self.whole(id, None);
        let is_literal =
            object.is_read_only && self.machine.language.class_type(object.class).is_none();
        is_literal
            .then(|| self.c_string(&whole))
            .flatten()
            .unwrap_or_else(|| format!("static:{name}"))
    }

    /// An array of characters that are known up to a zero, as a literal.
    pub fn c_string(&mut self, array: &Item) -> Option<String> {
        let Form::Array(element, _) = &array.ty.form else { return None };
        let character = element
            .scalar()
            .filter(|it| matches!(it, Scalar::Character { width: Width::W8, .. }))?;
        let mut text = String::new();
        for part in self.parts(array, 0..LONGEST_STRING) {
            match self.read(&part.item).ok()?.as_number()? {
                0 => return Some(format!("\"{text}\"")),
                bits => text += &character.escaped(bits.into()),
            }
        }
        (text.len() as u64 >= LONGEST_STRING).then(|| format!("\"{text}\"..."))
    }

    /// A string, a box or an enum's constant: the source writes these as values, not as objects.
    pub(super) fn java_literal(&mut self, id: ObjectId) -> Option<(Tag, String)> {
        if self.dialect != Dialect::Java {
            return None;
        }
        let object = self.whole(id, None);
        if let Some(boxed) = self.unboxed(&object) {
            return Some(self.tagged(&boxed));
        }
        if let Some((units, length)) = self.java_string(&object) {
            return Some(self.show_units(units, length));
        }
        let Form::Record(_) = object.ty.form else { return None };
        let [name, ordinal] = <[_; 2]>::try_from(self.parts(&object, 0..2)).ok()?;
        let name =
            (name.name == "name" && ordinal.name == "ordinal").then(|| self.show(&name.item))?;
        Some((Tag::Plain, name.trim_matches('"').to_owned()))
    }

    pub fn unboxed(&mut self, object: &Item) -> Option<Item> {
        BOXES.contains(&&*object.ty.name).then(|| self.member(object, "value"))?
    }

    /// The array of a `String`, which holds UTF-16, and the number of units in it.
    pub fn java_string(&mut self, object: &Item) -> Option<(ObjectId, Value)> {
        let array = (&*object.ty.name == "String").then(|| self.member(object, "value"))??;
        let units = self.read(&array).ok()?.object()?;
        let bytes = self.machine.object(units).ok()?.length();
        Some((units, self.machine.binary_with(BinaryOp::LShr, bytes, 1).ok()?))
    }

    fn show_units(&mut self, units: ObjectId, length: Value) -> (Tag, String) {
        let Some(length) = length.as_number() else {
            return (
                Tag::Symbolic,
                format!("a string of length {}", self.show_number(length, INT)),
            );
        };
        let read =
            |index| self.machine.read_at(units, Value::int(Width::W64, 2 * index), Width::W16).ok();
        let values: Vec<_> = (0..length.min(LONGEST_STRING)).filter_map(read).collect();
        let piece = |run: &[Value]| match run[0].is_number() {
            true => format!(
                "\"{}\"",
                run.iter().map(|unit| UTF16.escaped(unit.bits().into())).collect::<String>()
            ),
            false => self.show_number(run[0], UTF16),
        };
        let pieces: Vec<_> =
            values.chunk_by(|a, b| a.is_number() && b.is_number()).map(piece).collect();
        let text = if pieces.is_empty() { "\"\"".to_owned() } else { pieces.join(" + ") };
        let tag =
            if values.iter().all(|unit| unit.is_number()) { Tag::Plain } else { Tag::Symbolic };
        (tag, text + if length > LONGEST_STRING { "..." } else { "" })
    }
}

#[derive(Clone, Copy)]
pub(super) enum Tag {
    Plain,
    Symbolic,
    Pointer,
}
