//! Finds unwritten bytes among those that leave the program.

use allpaths_ir::{BinaryOp, CompareOp, ObjectId, Value, Width};
use allpaths_machine::{Access, Fault, Machine, Step, Stop};

/// A known range is read in pieces of this size. With symbols, a longer one is asked about as a
/// whole.
const PIECE: u64 = 4096;

/// Faults unless every byte of a range can be read and has a value.
pub(super) fn check_written(machine: &mut Machine, pointer: Value, size: Value) -> Step<()> {
    let (id, offset) = machine.check_access(pointer, size, Access::Read)?;
    let is_unwritten = has_unwritten_byte(machine, id, offset, size)?;
    if !machine.decide(is_unwritten)? {
        return Ok(());
    }
    let class = machine.object(id)?.class;
    let what = format!("a byte of {} that goes to a file", machine.language.class_name(class));
    Err(Fault::Indeterminate { what: Some(what.into()) }.into())
}

/// As a truth value. The range lies in the block.
pub fn has_unwritten_byte(
    machine: &mut Machine,
    id: ObjectId,
    offset: Value,
    size: Value,
) -> Step<Value> {
    match (offset.as_number(), size.as_number()) {
        (Some(start), Some(size)) if size <= PIECE || machine.is_concrete() => {
            any_unwritten(machine, id, start, size)
        }
        _ => unwritten_at_some_index(machine, id, offset, size),
    }
}

fn any_unwritten(machine: &mut Machine, id: ObjectId, start: u64, size: u64) -> Step<Value> {
    let mut any = Value::FALSE;
    for first in (start..start + size).step_by(PIECE as usize) {
        let length = PIECE.min(start + size - first);
        if any == Value::TRUE || machine.is_interrupted() {
            break;
        }
        if machine.object(id)?.known_bytes(first, length).is_some() {
            continue;
        }
        for at in first..first + length {
            let here = is_unwritten(machine, id, Value::int(Width::W64, at))?;
            any = machine.binary(BinaryOp::Or, any, here)?;
        }
    }
    Ok(any)
}

/// Plainly false if there is no such index, so that the index leaves no trace in the path's
/// constraints.
fn unwritten_at_some_index(
    machine: &mut Machine,
    id: ObjectId,
    offset: Value,
    size: Value,
) -> Step<Value> {
    let index = machine.terms.opaque("an index that is written out", &[], Width::W64);
    let (index, size) = (machine.value(index), machine.resize(size, Width::W64, false)?);
    let (is_inside, at) = (
        machine.compare(CompareOp::ULt, index, size)?,
        machine.binary(BinaryOp::Add, offset, index)?,
    );
    if !machine.is_possible(is_inside)? {
        return Ok(Value::FALSE);
    }
    let constraints = machine.state.constraints.clone();
    machine.assume(is_inside)?;
    let Some(is_unwritten) = machine.without_forking(|machine| is_unwritten(machine, id, at))
    else {
        return Err(Stop::unsupported(
            "writing a range of unknown size with pointers in it to a file is not supported",
        ));
    };
    let is_unwritten = is_unwritten?;
    let is_possible = machine.is_possible(is_unwritten)?;
    machine.state.constraints = constraints;
    if is_possible {
        machine.binary(BinaryOp::And, is_inside, is_unwritten)
    } else {
        Ok(Value::FALSE)
    }
}

fn is_unwritten(machine: &mut Machine, id: ObjectId, offset: Value) -> Step<Value> {
    let byte = machine.read_at(id, offset, Width::W8)?;
    if byte.object().is_some() {
        return Ok(Value::FALSE);
    }
    let mask = machine.term_and_mask(byte)?.1;
    machine.compare_with(CompareOp::Ne, machine.value(mask), 0)
}

/// The bytes of a range, unless some are symbolic.
pub(super) fn known_bytes(
    machine: &mut Machine,
    pointer: Value,
    size: Value,
) -> Step<Option<Vec<u8>>> {
    let (id, offset) = machine.check_access(pointer, size, Access::Read)?;
    let block = machine.object(id)?;
    Ok(offset
        .as_number()
        .zip(size.as_number())
        .and_then(|(offset, size)| block.known_bytes(offset, size)))
}
