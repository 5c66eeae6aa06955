//! Turns a fault into a suspicion where it may come from a guess about the entry's arguments.

use crate::{
    ids::{Class, List, Word},
    link::Linker,
};
use allpaths_ir::{Shape, TypeId};
use allpaths_machine::{Access, Effect, Fault, Machine, Step, Stop, Violation};

/// Deals with a fault that comes from how the entry's arguments were made, and not from the
/// program.
pub fn answer_fault(linker: &Linker, machine: &mut Machine, fault: &Fault) -> Step<Option<Effect>> {
    if let Fault::OutOfBounds { object, offset, size, .. } = *fault
        && let Some(list) = List::held_by(linker, machine, object)?
    {
        return list.access(linker, machine, offset, size).map(Some);
    }
    doubt_fault(linker, machine, fault).map(|()| None)
}

/// Gives the path up if the fault may come from a guess about the arguments.
fn doubt_fault(linker: &Linker, machine: &mut Machine, fault: &Fault) -> Step<()> {
    if !linker.policy.checks_all {
        return Ok(());
    }
    if let Fault::OutOfBounds { object, access, .. } = *fault
        && let Class::Argument(name, ty) = linker.class_of(machine.object(object)?.class)
    {
        let has_true_size = match ty {
            Some(ty) => linker.ends_in_array(*ty),
            None => access == Access::Read && linker.learned.lock().bounds.strings.contains(name),
        };
        if !has_true_size {
            let what = format!(
                "an access leaves `{name}`, whose size was guessed: write a harness or a contract"
            );
            return Err(Stop::unsupported(what));
        }
    }
    if !linker.may_doubt() {
        return Ok(());
    }
    let violation = match *fault {
        Fault::Check(check) => linker.checks[check.index()].violation()?,
        _ => machine.explain(fault),
    };
    doubt_violation(linker, machine, &violation)
}

/// Turns a violation into a suspicion, if the path is beyond the bounds.
pub(super) fn doubt_violation(
    linker: &Linker,
    machine: &mut Machine,
    violation: &Violation,
) -> Step<()> {
    if !linker.may_doubt() || machine.would_accept(violation) {
        return Ok(());
    }
    if Word::IsBeyondBounds.is_raised(linker, machine)? {
        return Err(linker.learned.lock().bounds.suspicion(violation.kind));
    }
    Ok(())
}

impl Linker {
    fn may_doubt(&self) -> bool {
        !self.learned.lock().bounds.chosen.is_empty()
    }

    /// Whether the type is a struct that ends in an array which is not meant to be allocated
    /// longer.
    fn ends_in_array(&self, ty: TypeId) -> bool {
        let Shape::Record(fields) = &self.describe(ty).shape else { return false };
        fields.last().is_some_and(|last| {
            matches!(self.describe(last.ty).shape, Shape::Array { length: Some(2..), .. })
        })
    }
}
