//! The run-time side of the rules that the translation cannot check with instructions alone.

use crate::ids::{Guard, Marks};
use allpaths_ir::{BinaryOp, CompareOp, Value, Width};
use allpaths_machine::{Access, Blank, Machine, Object, Step, Stop, Storage};

/// The bits of a ledger's byte. It may not have all three.
const OWN: u64 = 1;
const FOREIGN: u64 = 2;
const WRITTEN: u64 = 4;

impl Guard {
    pub fn run(self, machine: &mut Machine, arguments: &[Value]) -> Step<Option<Value>> {
        match (self, arguments) {
            (Guard::SetReadOnly(is_read_only), &[block]) => {
                let id = machine.referent(block)?;
                machine.object_mut(id)?.is_read_only = is_read_only;
                Ok(None)
            }
            (Guard::OpenLedger(class), &[pointer, ref others @ ..]) => {
                let Some(id) = pointer
                    .object()
                    .filter(|id| others.iter().any(|other| other.object() == Some(*id)))
                else {
                    return Ok(Some(Value::int(machine.rules.pointer_width, 0)));
                };
                let size = machine.object(id)?.length();
                let ledger =
                    machine.allocate(Object::block(class, Storage::Managed, size, Blank::Zero));
                Ok(Some(machine.pointer_to(ledger)))
            }
            (Guard::Enter(_), &[ledger, first, pointer])
                if ledger.is_null() || first.object() != pointer.object() =>
            {
                Ok(Some(Value::TRUE))
            }
            (Guard::Enter(Some(marks)), &[ledger, _, pointer]) => {
                enter(machine, ledger, pointer, marks).map(Some)
            }
            (Guard::Enter(None), _) => Err(Stop::unsupported(
                "a `restrict` parameter shares its block with another pointer, and is not \
                 followed from here: pass --no-check restrict",
            )),
            _ => Err(Stop::internal("a guard is called with the wrong arguments")),
        }
    }
}

fn enter(machine: &mut Machine, ledger: Value, pointer: Value, marks: Marks) -> Step<Value> {
    let (_, start) =
        machine.check_access(pointer, Value::int(Width::W64, marks.size), Access::Read)?;
    let ledger = machine.referent(ledger)?;
    let bits = if marks.is_own { OWN } else { FOREIGN } | if marks.is_write { WRITTEN } else { 0 };
    let mut holds = Value::TRUE;
    for index in 0..marks.size {
        let offset = machine.binary_with(BinaryOp::Add, start, index)?;
        let byte = machine.read_at(ledger, offset, Width::W8)?;
        let byte = machine.binary_with(BinaryOp::Or, byte, bits)?;
        machine.write_at(ledger, offset, byte)?;
        let is_fine = machine.compare_with(CompareOp::Ne, byte, OWN | FOREIGN | WRITTEN)?;
        holds = machine.binary(BinaryOp::And, holds, is_fine)?;
    }
    Ok(holds)
}
