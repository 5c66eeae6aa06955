//! CBMC's questions about a pointer and its block.

use super::stub::Range;
use crate::ids::Query;
use allpaths_ir::{BinaryOp, CompareOp, InputSource, ObjectId, Value, Width};
use allpaths_machine::{Access, Fault, Machine, Step, Stop, Storage};

impl Query {
    pub(super) fn run(self, machine: &mut Machine, arguments: &[Value]) -> Step<Option<Value>> {
        let pointer = arguments[0];
        let zero = Value::int(pointer.width(), 0);
        Ok(Some(match self {
            Query::CanRead | Query::CanWrite => {
                // As in CBMC, it is a fault to ask this of a pointer that never had a block.
                if machine.holds(CompareOp::Eq, pointer, zero)? {
                    return Ok(Some(Value::FALSE));
                }
                let (block, offset) = machine.resolve(pointer)?;
                let is_barred = self == Query::CanWrite && machine.object(block)?.is_read_only;
                if is_barred { Value::FALSE } else { fits(machine, block, offset, arguments[1])? }
            }
            Query::IsInBlock => match block_of(machine, pointer)? {
                Some((block, offset)) => fits(machine, block, offset, arguments[1])?,
                None => Value::FALSE,
            },
            // The start of a block serves as its number.
            Query::Object => {
                block_of(machine, pointer)?.map_or(pointer, |(block, _)| machine.pointer_to(block))
            }
            Query::Offset => block_of(machine, pointer)?.map_or(pointer, |(_, offset)| offset),
            Query::Size => match block_of(machine, pointer)? {
                Some((block, _)) => machine.object(block)?.length(),
                None => zero,
            },
            Query::IsOnHeap => match block_of(machine, pointer)? {
                Some((block, _)) => Value::bool(machine.object(block)?.storage == Storage::Heap),
                None => Value::FALSE,
            },
            Query::Havoc => return havoc(machine, pointer).map(|()| None),
        }))
    }
}

fn block_of(machine: &mut Machine, pointer: Value) -> Step<Option<(ObjectId, Value)>> {
    match machine.resolve(pointer) {
        Err(stop) if matches!(*stop, Stop::Fault(_)) => Ok(None),
        found => found.map(Some),
    }
}

fn fits(machine: &mut Machine, block: ObjectId, offset: Value, size: Value) -> Step<Value> {
    let object = machine.object(block)?;
    if !object.is_live() {
        return Ok(Value::FALSE);
    }
    let capacity = object.length();
    let last_start = machine.binary(BinaryOp::Sub, capacity, size)?;
    let is_small = machine.compare(CompareOp::ULe, size, capacity)?;
    let starts_early = machine.compare(CompareOp::ULe, offset, last_start)?;
    machine.binary(BinaryOp::And, is_small, starts_early)
}

/// Makes the whole block an input, wherever in it the pointer points.
fn havoc(machine: &mut Machine, pointer: Value) -> Step<()> {
    let (block, _) = machine.resolve(pointer)?;
    if !machine.object(block)?.is_live() {
        return Err(Fault::Dangling { object: block, access: Access::Write }.into());
    }
    let range = Range { block, offset: Value::int(Width::W64, 0), size: machine.size_of(block)? };
    range.overwrite(machine, "__CPROVER_havoc_object", InputSource::Requested)
}
