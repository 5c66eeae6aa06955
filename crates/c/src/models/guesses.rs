//! Whether a path rests on a guess at the entry's arguments, so that its failure is a precondition.

use crate::{
    ids::{
        Argument, Callable, Class, ClientOperation, Definition, Extent, GUESSED_CALLS, Global,
        Native, Word,
    },
    link::Linker,
};
use allpaths_ir::{ObjectId, Shape, Value};
use allpaths_machine::{Access, Bound, Machine, Measure, State, Step, Stop};
use std::sync::Arc;

/// An earlier call that needs a guess is left out, since all that followed would be in doubt.
pub fn raise_guess(linker: &Linker, machine: &mut Machine, clause: &Arc<str>) -> Step<()> {
    if earlier_call(linker, &machine.state).is_some() {
        note_limit(machine, GUESSED_CALLS);
        return Err(Stop::Infeasible.into());
    }
    if !linker.policy.checks_all
        || linker.has_x_file()
        || guess_of(linker, &machine.state).is_some()
    {
        return Ok(());
    }
    let native = linker.natives.intern(Native::Client(ClientOperation::Guess(clause.clone())));
    Word::Guess.set(linker, machine, Value::int(linker.pointer_width, native as u64 + 1))
}

pub(super) fn note_limit(machine: &mut Machine, (name, most): (&str, u64)) {
    machine.note_limit(&Bound { measure: Measure::count(name), most });
}

/// The clause of the path's first guess. Of merged paths, that is known only if they agree.
pub fn guess_of(linker: &Linker, state: &State) -> Option<Arc<str>> {
    let word = ObjectId::global(linker.globals.find(&Global::Word(Word::Guess))?);
    let number = state.heap.get(word)?.bytes()?.read(0, linker.pointer_width)?.as_number()?;
    match linker.natives.get(usize::try_from(number).ok()?.checked_sub(1)?)? {
        Native::Client(ClientOperation::Guess(clause)) => Some(clause.clone()),
        _ => None,
    }
}

/// The function that the start-up code is calling on its way to the entry, if it is.
pub fn earlier_call(linker: &Linker, state: &State) -> Option<Definition> {
    state.stack.frames().find_map(|(frame, _)| {
        match linker.functions.get(frame.function.index())? {
            Callable::EarlierCall { function, .. } | Callable::Construction { function, .. } => {
                Some(*function)
            }
            _ => None,
        }
    })
}

/// To be called when an access leaves a block. The caller may have meant a larger one.
pub(super) fn doubt_extent(
    linker: &Linker,
    machine: &mut Machine,
    id: ObjectId,
    access: Access,
) -> Step<()> {
    let Class::Argument(Argument { name, ty, extent, .. }) =
        linker.class_of(machine.object(id)?.class)
    else {
        return Ok(());
    };
    let is_known = match extent {
        // A last member may be meant to be allocated longer.
        Extent::Known => !ty.is_some_and(|ty| ends_in_flexible_array(linker, ty)),
        Extent::String => access == Access::Read,
        Extent::Guessed => false,
    };
    if is_known {
        return Ok(());
    }
    raise_guess(
        linker,
        machine,
        &format!("`{}` points to too little", name.trim_start_matches('*')).into(),
    )
}

fn ends_in_flexible_array(linker: &Linker, ty: allpaths_ir::TypeId) -> bool {
    let Shape::Record(fields) = &linker.describe(ty).shape else { return false };
    fields.last().is_some_and(|last| {
        matches!(linker.describe(last.ty).shape, Shape::Array { length: None | Some(0 | 1), .. })
    })
}
