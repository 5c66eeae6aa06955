//! Answers the faults that come from an input which is not made yet, or from a guess.

use super::{guesses::doubt_extent, unmade::make_part};
use crate::{ids::List, link::Linker};
use allpaths_machine::{Effect, Fault, Machine, Step};

/// `None` if the fault is the program's.
pub fn answer_fault(linker: &Linker, machine: &mut Machine, fault: &Fault) -> Step<Option<Effect>> {
    match *fault {
        Fault::Unmade { object, offset, size } => {
            make_part(linker, machine, object, offset, size).map(|()| Some(Effect::Retry))
        }
        Fault::OutOfBounds { object, offset, size, access, .. } => {
            match List::held_by(linker, machine, object)? {
                Some(list) => list.access(linker, machine, offset, size).map(Some),
                None => doubt_extent(linker, machine, object, access).map(|()| None),
            }
        }
        _ => Ok(None),
    }
}
