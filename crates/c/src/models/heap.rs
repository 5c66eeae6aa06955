//! `malloc` and its kin (C17 7.22.3). Where the standard leaves a choice, they do what glibc does.

use crate::{
    ids::{Class, FOLDER_OPENER, OPENER},
    link::Linker,
};
use allpaths_ir::{ClassId, CompareOp, ObjectId, Value, Width};
use allpaths_machine::{Blank, Machine, Object, Step, Stop, Storage, Violation, ViolationKind};

pub(super) fn allocate(
    machine: &mut Machine,
    class: ClassId,
    storage: Storage,
    size: Value,
    blank: Blank,
) -> Step<Value> {
    let size = machine.term(size).map(|term| machine.value(term))?;
    let id = match blank {
        Blank::Indeterminate => machine.allocate_unwritten(class, storage, size)?,
        Blank::Zero => machine.allocate(Object::block(class, storage, size, blank)),
    };
    Ok(machine.pointer_to(id))
}

pub(super) fn reallocate(
    linker: &Linker,
    machine: &mut Machine,
    class: ClassId,
    size: Value,
    old: Value,
) -> Step<Value> {
    if allpaths_contracts::is_in_trial(machine) {
        // It would keep more of a caller's larger block than the body was shown to.
        return Err(Stop::unsupported("an annotation cannot call `realloc`"));
    }
    let Some(old) = freeable(linker, machine, old)? else {
        return allocate(machine, class, Storage::Heap, size, Blank::Indeterminate);
    };
    let (old_size, new_size) = (machine.size_of(old)?, machine.resize(size, Width::W64, false)?);
    let grows = machine.compare(CompareOp::ULt, old_size, new_size)?;
    let kept = machine.select(grows, old_size, new_size)?;
    let (new, start) = (
        allocate(machine, class, Storage::Heap, size, Blank::Indeterminate)?,
        Value::int(Width::W64, 0),
    );
    let new_id = machine.referent(new)?;
    machine.copy_at((new_id, start), (old, start), kept)?;
    machine.free_replaced(old);
    Ok(new)
}

/// The block that `free` may end, or none for a null pointer.
pub(super) fn freeable(
    linker: &Linker,
    machine: &mut Machine,
    pointer: Value,
) -> Step<Option<ObjectId>> {
    let block = live_block(linker, machine, pointer)?;
    if let Some(id) = block.filter(|_| linker.policy.checks_all) {
        let message = match linker.class_of(machine.object(id)?.class) {
            Class::From(OPENER) => "a `FILE` is freed, and not closed with `fclose`",
            Class::From(FOLDER_OPENER) => "a `DIR` is freed, and not closed with `closedir`",
            _ => return Ok(block),
        };
        return Err(invalid_free(linker, message.into()));
    }
    Ok(block)
}

fn invalid_free(linker: &Linker, message: String) -> Box<Stop> {
    let violation = Violation::new(ViolationKind::INVALID_FREE, message);
    linker.policy.judge(Violation { rule: Some("C17 7.22.3.3p2"), ..violation })
}

/// The heap block that the pointer is the start of, or none for a null pointer.
pub(super) fn live_block(
    linker: &Linker,
    machine: &mut Machine,
    pointer: Value,
) -> Step<Option<ObjectId>> {
    let null = Value::int(pointer.width(), 0);
    if machine.holds(CompareOp::Eq, pointer, null)? {
        return Ok(None);
    }
    let message = match machine.resolve(pointer) {
        Err(stop) if !matches!(*stop, Stop::Fault(_)) => return Err(stop),
        Err(_) => "the pointer that is freed points to no object".to_owned(),
        Ok((id, offset)) => {
            let block = machine.object(id)?;
            let is_foreign = matches!(block.storage, Storage::Static | Storage::Stack { .. })
                || (block.storage == Storage::Managed
                    && matches!(linker.class_of(block.class), Class::Library(_) | Class::Mapping));
            match block.ended_at() {
                _ if is_foreign => {
                    format!("{} is freed, but is not from `malloc`", machine.describe_block(id))
                }
                Some(site) => {
                    format!(
                        "{} was already freed at {}",
                        machine.describe_block(id),
                        machine.describe_site(site)
                    )
                }
                _ if machine.holds(CompareOp::Ne, offset, null)? => {
                    let offset = offset.width().signed(machine.example(offset));
                    format!(
                        "the pointer that is freed is at offset {offset} of {}",
                        machine.describe_block(id)
                    )
                }
                _ => return Ok(Some(id)),
            }
        }
    };
    Err(invalid_free(linker, message))
}
