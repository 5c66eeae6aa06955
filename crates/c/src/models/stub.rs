//! What a stub may write: all that its arguments lead to through pointers that are not `const`.

use crate::{
    ids::{Class, Global, OPENER, Passed, StubCall},
    link::Linker,
    syntax::{TypeRef, UnitId},
};
use allpaths_ir::{BinaryOp, CompareOp, InputInfo, InputSource, ObjectId, Scalar, Value, Width};
use allpaths_machine::{Blank, Machine, Object, Step, Stop, Storage};
use rustc_hash::FxHashSet;

/// `None` if nothing is known of it.
type Pointee = Option<(UnitId, TypeRef)>;

/// A part of a block. The offset and the size have 64 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Range {
    pub block: ObjectId,
    pub offset: Value,
    pub size: Value,
}

impl Range {
    /// Makes its bytes an input. Never forks.
    pub fn overwrite(self, machine: &mut Machine, name: &str, source: InputSource) -> Step<()> {
        let info = InputInfo { name: name.into(), scalar: Scalar::Unsigned(Width::W8), source };
        let class = machine.object(self.block)?.class;
        let size = machine.resize(self.size, machine.rules.pointer_width, false)?;
        let bytes = machine.allocate(Object::block(class, Storage::Managed, size, Blank::Zero));
        machine.fill_with_input(bytes, &info)?;
        machine.copy_at((self.block, self.offset), (bytes, Value::int(Width::W64, 0)), self.size)
    }
}

/// Finds every range before it writes any, since finding may fork and writing loses pointers.
pub(super) fn overwrite(
    linker: &Linker,
    machine: &mut Machine,
    call: &StubCall,
    arguments: &[Value],
) -> Step<()> {
    let (mut seen, mut written) = (FxHashSet::default(), Vec::new());
    for (passed, argument) in call.passed.iter().zip(arguments) {
        let mut pending = first_pointers(linker, machine, passed, *argument)?;
        while let Some((pointer, pointee)) = pending.pop() {
            let is_direct = pointer == *argument;
            let most = passed.size.filter(|_| is_direct);
            let Some(range) = range_from(linker, machine, pointer, most)? else { continue };
            if !seen.insert((range, pointee)) {
                continue;
            }
            let is_const = pointee.is_some_and(|(unit, ty)| linker.unit(unit).is_const(ty));
            if !is_const && !machine.object(range.block)?.is_read_only {
                let (place, position) = (if is_direct { "at" } else { "behind" }, passed.index + 1);
                let name = format!("what `{}` writes {place} argument {position}", call.name);
                written.push((range, name));
            }
            pending.extend(pointers_in(linker, machine, range, pointee)?);
        }
    }
    for (range, name) in written {
        range.overwrite(machine, &name, InputSource::Environment)?;
    }
    Ok(())
}

/// The argument itself, or the pointers in a struct that is passed by value.
fn first_pointers(
    linker: &Linker,
    machine: &mut Machine,
    passed: &Passed,
    argument: Value,
) -> Step<Vec<(Value, Pointee)>> {
    let Some((unit, ty)) = passed.ty else { return Ok(vec![(argument, None)]) };
    if let Some(pointee) = linker.unit(unit).pointee(ty.0) {
        return Ok(vec![(argument, Some((unit, TypeRef(pointee))))]);
    }
    match range_from(linker, machine, argument, linker.unit(unit).size(ty.0))? {
        Some(range) => pointers_in(linker, machine, range, passed.ty),
        None => Ok(Vec::new()),
    }
}

/// From the pointer to the end of its array, or `most` bytes. `None` if there is no memory of the
/// program's there.
fn range_from(
    linker: &Linker,
    machine: &mut Machine,
    pointer: Value,
    most: Option<u64>,
) -> Step<Option<Range>> {
    let (block, offset) = match machine.resolve(pointer) {
        Err(stop) if matches!(*stop, Stop::Fault(_)) => return Ok(None),
        found => found?,
    };
    let object = machine.object(block)?;
    let is_of_library = match linker.class_of(object.class) {
        Class::Global(Global::Variable(variable)) => linker.unit(variable.unit).is_library,
        class => *class == Class::From(OPENER),
    };
    let mut end = object.length();
    if is_of_library || object.bytes().is_none() {
        return Ok(None);
    }
    if let Some(window) = machine.program.windows.of(pointer) {
        let own = machine.binary(BinaryOp::Add, window.start, window.size)?;
        end = least(machine, end, own)?;
    }
    if machine.holds(CompareOp::ULe, end, offset)? {
        return Ok(None);
    }
    let mut size = machine.binary(BinaryOp::Sub, end, offset)?;
    if let Some(most) = most {
        size = least(machine, size, Value::int(size.width(), most))?;
    }
    let offset = machine.resize(offset, Width::W64, false)?;
    Ok(Some(Range { block, offset, size: machine.resize(size, Width::W64, false)? }))
}

fn least(machine: &mut Machine, one: Value, other: Value) -> Step<Value> {
    let is_less = machine.compare(CompareOp::ULt, one, other)?;
    machine.select(is_less, one, other)
}

/// The pointers that a range of such elements holds. If their type does not tell, any word may be
/// one.
fn pointers_in(
    linker: &Linker,
    machine: &mut Machine,
    range: Range,
    element: Pointee,
) -> Step<Vec<(Value, Pointee)>> {
    let (width, bytes) = (linker.pointer_width, machine.bytes(range.block)?);
    if bytes.pointers().next().is_none() && !bytes.under_pages().pointers {
        return Ok(Vec::new());
    }
    let word = u64::from(width.bytes());
    let (stride, slots): (u64, Vec<(u64, Pointee)>) = match element {
        Some((unit, ty)) if let Some(size) = linker.unit(unit).size_if_closed(ty) => {
            let slots = linker.unit(unit).pointers_in(ty).into_iter();
            (size, slots.map(|(at, pointee)| (at, Some((unit, pointee)))).collect())
        }
        _ => (word, vec![(0, None)]),
    };
    if slots.is_empty() {
        return Ok(Vec::new());
    }
    let (start, size) = (machine.concretise(range.offset)?, machine.concretise(range.size)?);
    let mut found = Vec::new();
    for first in (0..size).step_by(stride as usize) {
        for (at, pointee) in slots.iter().filter(|(at, _)| first + at + word <= size) {
            let offset = Value::int(Width::W64, start + first + at);
            let value = machine.read_at(range.block, offset, width)?;
            found.extend(value.object().map(|_| (value, *pointee)));
        }
    }
    Ok(found)
}
