//! Runs the operations of the code that calls the entry.

use super::{
    guesses::{note_limit, raise_guess},
    recording::{note_new_handle, record},
    unmade::lend_unmade,
};
use crate::{
    ids::{ClientOperation, ONE_HANDLE},
    link::Linker,
};
use allpaths_ir::{InputInfo, InputSource, ObjectId, Scalar, Value};
use allpaths_machine::{Blank, Machine, Object, Step, Stop, Storage};

impl ClientOperation {
    pub fn run(
        &self,
        linker: &Linker,
        machine: &mut Machine,
        arguments: &[Value],
    ) -> Step<Option<Value>> {
        match (self, arguments) {
            (ClientOperation::Guess(clause), []) => raise_guess(linker, machine, clause)?,
            (&ClientOperation::LendUnmade { class, is_output }, &[size]) => {
                return lend_unmade(linker, machine, class, size, is_output).map(Some);
            }
            (&ClientOperation::LendUnwritten(class), &[size]) => {
                let id = machine.allocate(Object::block(
                    class,
                    Storage::Managed,
                    size,
                    Blank::Indeterminate,
                ));
                return Ok(Some(machine.pointer_to(id)));
            }
            (ClientOperation::Record(call), _) => {
                if call.is_entry {
                    linker.learned.lock().has_called_entry = true;
                }
                if machine.is_concrete() {
                    record(linker, machine, call, arguments)?;
                }
            }
            (ClientOperation::Succeed(name), &[old, result]) => {
                let takes_result = takes_result(machine, old, result)?;
                if takes_result {
                    note_new_handle(machine, name);
                }
                return Ok(Some(if takes_result { result } else { old }));
            }
            (ClientOperation::CheckLeaks, _) => machine.check_for_lost_block()?,
            (ClientOperation::Release, _) => machine.excuse_lost_blocks()?,
            _ => return Err(Stop::internal("the entry's caller has the wrong arguments")),
        }
        Ok(None)
    }
}

/// Whether the caller goes on with what a call has returned, in place of the handle that it passed.
fn takes_result(machine: &mut Machine, old: Value, result: Value) -> Step<bool> {
    let result = machine.determinate(result)?;
    match (live_block(machine, old)?, live_block(machine, result)?) {
        (None, None) => {
            // The call has ended the handle, or a null one may be a handle too.
            if old.object().is_none() {
                note_limit(machine, ONE_HANDLE);
            }
            Err(Stop::Infeasible.into())
        }
        (None, Some(_)) => Ok(true),
        (Some(_), None) => Ok(false),
        (Some(one), Some(other)) if one == other => Ok(old != result),
        // A new head of a list owns the old one.
        (Some(old), Some(result))
            if !machine.leads_to(old, result) && machine.leads_to(result, old) =>
        {
            Ok(true)
        }
        // A part of the handle is only lent, and the calls on it are left out.
        (Some(old), Some(result)) if machine.leads_to(old, result) => {
            note_limit(machine, ONE_HANDLE);
            Ok(false)
        }
        (Some(_), Some(_)) => {
            let name = "goes on with the copy".into();
            let choice = machine.input(&InputInfo {
                name,
                scalar: Scalar::Bool,
                source: InputSource::Parameter,
            });
            machine.decide(choice)
        }
    }
}

fn live_block(machine: &mut Machine, pointer: Value) -> Step<Option<ObjectId>> {
    let Some(id) = pointer.object() else { return Ok(None) };
    Ok(machine.object(id)?.is_live().then_some(id))
}
